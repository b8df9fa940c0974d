import {
  CacheEventFlag,
  CacheEventKind,
  type KindOf,
  NO_ROW,
  SpanKind,
  TrackKind,
} from '../../model/kinds.ts';
import { ByteMemo } from '../byte-memo.ts';
import { Byte } from '../bytes.ts';
import { lastIndexOfChar, LineReader } from '../line-reader.ts';
import type { LogFormat } from '../log-format.ts';
import type { LogOutput } from '../log-output.ts';

import { type Fault, parseRecord, type TimedRecord, UNTIMED } from './parse-record.ts';
import { Partitions } from './partitions.ts';

export const onednnFormat: LogFormat = {
  id: 'onednn',
  title: 'oneDNN and MKL-DNN verbose logs',
  signature: /(?:mkldnn|dnnl|onednn|onednn_graph)_verbose,/,
  createReader: (output) => new OnednnReader(output),
};

const BEGINNINGS = ['onednn_verbose', 'dnnl_verbose', 'mkldnn_verbose'];
/** The prefix, and from release 3.6 the format's version. */
const RECORD_START = /(mkldnn|dnnl|onednn|graph)_verbose,(?:v\d+,)?/;

/** A partition has few primitives. After this many, none is coming for them. */
const MOST_HELD_COMMANDS = 4096;
const MOST_HELD_SPANS = 1 << 17;

/** A record with its text interned. */
interface Interned extends TimedRecord {
  nameId: number;
  keyId: number;
  detailId: number;
  cacheId: number;
  queue: number;
}

class OnednnReader extends LineReader {
  private readonly records = new ByteMemo((text) => this.interned(parseRecord(text, this.prefix)));
  private readonly queues = new Map<string, number>();
  private readonly caches = new Set<string>();
  private readonly partitions: Partitions;
  private hostTrack = NO_ROW;
  private prefix = '';
  /** The 1.90 previews end a GPU execution at its problem. */
  private lacksGpuTimes = false;
  private hasGraph = false;
  private hasStarts = false;
  private hasCreations = false;

  constructor(output: LogOutput) {
    super(output);
    this.partitions = new Partitions(output.writer);
    output.info({ producer: 'oneDNN', runtime: 'cpu', timing: 'kernel' });
  }

  /** A partition's edges belong in the batch of its first primitive. */
  get holdsBatch(): boolean {
    const { commands, spans } = this.output.writer;
    const held = commands.count - this.partitions.firstUnclaimed;
    return this.hasGraph && held > 0 && held < MOST_HELD_COMMANDS && spans.pending < MOST_HELD_SPANS;
  }

  protected readLine(text: string): void {
    const start = RECORD_START.exec(text);
    if (start === null) return this.checkNotCutIn(text, BEGINNINGS);
    this.prefix = start[1];
    let bodyAt = start.index + start[0].length;
    let [wholeMs, fractionMs] = [NaN, NaN];
    if ((text.charCodeAt(bodyAt) - Byte.zero) >>> 0 <= 9) {
      const comma = text.indexOf(',', bodyAt);
      if (this.numberIn(bodyAt, comma) >= 0) {
        ({ whole: wholeMs, fraction: fractionMs } = this.decimal);
        bodyAt = comma + 1;
      }
    }
    const timeAt = lastIndexOfChar(text, Byte.comma) + 1;
    const durationUs = timeAt > bodyAt ? this.numberIn(timeAt, text.length) * 1000 : NaN;
    const record = durationUs >= 0 ? this.lookUp(this.records, bodyAt, timeAt - 1) : null;
    if (record === null || 'fault' in record) return this.readUntimed(text, bodyAt, record);
    if (this.isUnended)
      this.output.lack('times', 'The last line has no line end, so its time may be missing digits.');

    const startUs = this.output.timeUs(wholeMs * 1000, fractionMs * 1000);
    this.hasStarts ||= wholeMs >= 0;
    if (record.operation === 'create') this.addCreation(record, startUs, durationUs);
    else if (record.isGraph) this.addPartition(record, startUs, durationUs);
    else this.addExecution(record, startUs, durationUs);
  }

  protected conclude(): void {
    const { output } = this;
    if (!this.hasStarts) {
      output.lack(
        'times',
        'This log has durations but no start times, so idle time is unknown. Set ONEDNN_VERBOSE_TIMESTAMP=1 (DNNL_VERBOSE_TIMESTAMP=1 before 2.5).',
      );
    }
    if (this.caches.size === 0) {
      output.lack(
        'caches',
        this.hasCreations
          ? 'Releases before 1.1 do not say whether a creation hit the cache.'
          : 'This log has no creations, so cache hits are unknown. Set ONEDNN_VERBOSE=2 (DNNL_VERBOSE=2 before 2.5).',
      );
    }
    if (output.writer.commands.count === 0)
      output.lack('kernels', 'This log has no executions. Set ONEDNN_VERBOSE=2 (DNNL_VERBOSE=2 before 2.5).');
    output.lack(
      'dependencies',
      this.hasGraph
        ? 'oneDNN logs the tensors that pass between graph partitions, and no other dependencies.'
        : 'oneDNN logs dependencies only for programs that use its graph API.',
    );
  }

  private readUntimed(text: string, bodyAt: number, asTimed: Fault | null): void {
    const body = text.slice(bodyAt);
    const untimed = UNTIMED.exec(body);
    if (untimed) return this.readMessage(untimed[1], body.slice(untimed[0].length));
    if (this.lacksGpuTimes && body.startsWith('exec,gpu,') && !this.isUnended) {
      const record = this.lookUp(this.records, bodyAt, text.length);
      if (!('fault' in record)) return this.addExecution(record, NaN, NaN);
    }
    this.damaged(asTimed?.fault ?? 'does not end in a time (if it was wrapped, join its pieces)');
  }

  private readMessage(operation: string, text: string): void {
    if (operation === 'error') this.output.property('oneDNN errors', `line ${this.line}`, text);
    if (operation !== 'info' || /^\w*template:/.test(text)) return;
    const release = /(oneDNN|DNNL|MKL-DNN) v(\d+(?:\.\d+){0,3})/.exec(text);
    if (release) this.output.info({ producer: `${release[1]} ${release[2]}` });
    this.lacksGpuTimes ||= release?.[2].startsWith('1.90.') === true;
    const setting = release ? null : /^([\w,]{1,40}?):(.*)/.exec(text);
    this.output.property(
      'oneDNN',
      setting?.[1].replaceAll(',', ' ') ?? (release ? 'version' : 'info'),
      setting?.[2] ?? text,
    );
  }

  private interned(record: TimedRecord | Fault): Interned | Fault {
    if ('fault' in record) return record;
    const { writer } = this.output;
    const isCreation = record.operation === 'create';
    if (record.isGraph && !this.hasGraph) this.output.info({ dependencies: 'partial' });
    this.hasGraph ||= record.isGraph;
    this.hasCreations ||= isCreation;
    const verb = record.isGraph ? 'compile' : 'create';
    const result = record.cacheResult && ` (${record.cacheResult.replaceAll('_', ' ')})`;
    const ids = {
      nameId: writer.intern(isCreation ? `${verb} ${record.name}${result}` : record.name),
      keyId: isCreation ? writer.intern(record.key) : 0,
      detailId: isCreation ? 0 : writer.intern(JSON.stringify(record.detail)),
      cacheId:
        record.cacheResult === ''
          ? 0
          : this.cacheNamed(record.isGraph ? 'compiled partitions' : 'primitives'),
      queue: isCreation ? NO_ROW : this.queueOf(record.engine),
    };
    return Object.assign(record, ids);
  }

  private cacheNamed(contents: string): number {
    const name = `oneDNN ${contents}`;
    const { writer } = this.output;
    if (!this.caches.has(name))
      writer.note({
        type: 'cache',
        name,
        capacity: null,
        policy: 'lru',
        perThread: false,
        holds: 'operators',
      });
    this.caches.add(name);
    return writer.intern(name);
  }

  private queueOf(engine: string): number {
    let track = this.queues.get(engine);
    if (track === undefined) {
      track = this.output.writer.addTrack(TrackKind.queue, engine, 'oneDNN');
      this.queues.set(engine, track);
      // The log does not say whether a GPU is driven through OpenCL, SYCL or CUDA.
      if (engine.startsWith('gpu')) this.output.info({ runtime: 'unknown' });
    }
    return track;
  }

  private addExecution(record: Interned, startUs: number, durationUs: number): void {
    const { commands } = this.output.writer;
    const slot = commands.add();
    const { columns } = commands;
    columns.track[slot] = record.queue;
    columns.name[slot] = record.nameId;
    columns.detail[slot] = record.detailId;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = durationUs;
    columns.textOffset[slot] = this.textOffset;
  }

  private addPartition(record: Interned, startUs: number, durationUs: number): void {
    let first = this.partitions.firstCommandIn(startUs, durationUs);
    if (first === NO_ROW) {
      first = this.output.writer.commands.count;
      this.addExecution(record, startUs, durationUs);
    } else {
      this.addSpan(SpanKind.annotation, record, startUs, durationUs);
    }
    this.partitions.link(record, first);
  }

  private addCreation(record: Interned, startUs: number, durationUs: number): void {
    // The other "hits" reuse a kernel or a blob to build a primitive that the cache did not have.
    const isHit = record.cacheResult === 'cache_hit' || record.cacheResult === 'compiled_partition_cache_hit';
    const kind = isHit ? SpanKind.api : SpanKind.compile;
    this.addSpan(record.isNested ? SpanKind.annotation : kind, record, startUs, durationUs);
    if (record.cacheId === 0) return;
    const { cacheEvents } = this.output.writer;
    const slot = cacheEvents.add();
    const { columns } = cacheEvents;
    columns.cache[slot] = record.cacheId;
    columns.key[slot] = record.keyId;
    columns.kind[slot] = isHit ? CacheEventKind.hit : CacheEventKind.miss;
    columns.flags[slot] = record.isNested ? CacheEventFlag.nested : 0;
    columns.timeUs[slot] = startUs;
    columns.costUs[slot] = durationUs;
  }

  private addSpan(
    kind: KindOf<typeof SpanKind>,
    record: Interned,
    startUs: number,
    durationUs: number,
  ): void {
    const { writer } = this.output;
    if (this.hostTrack === NO_ROW) this.hostTrack = writer.addTrack(TrackKind.thread, 'Host', 'oneDNN');
    const slot = writer.spans.add();
    const { columns } = writer.spans;
    columns.track[slot] = this.hostTrack;
    columns.kind[slot] = kind;
    columns.name[slot] = record.nameId;
    columns.detail[slot] = record.detailId;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = durationUs;
    columns.textOffset[slot] = this.textOffset;
  }
}
