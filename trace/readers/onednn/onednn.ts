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
import { type Fault, parseRecord, type Tensors, type TimedRecord, UNTIMED } from './parse-record.ts';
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

/** A record whose text has become ids of the trace's strings. */
interface Interned {
  operation: TimedRecord['operation'];
  isNested: boolean;
  isHit: boolean;
  tensors: Tensors | null;
  name: number;
  key: number;
  detail: number;
  /** 0 if the record names no cache result. */
  cache: number;
  queue: number;
}

class OnednnReader extends LineReader {
  private readonly records = new ByteMemo((text) => this.interned(parseRecord(text, this.prefix)));
  private readonly queues = new Map<string, number>();
  private readonly caches = new Map<string, number>();
  private readonly partitions: Partitions;
  private hostTrack = NO_ROW;
  private prefix = '';
  /** Releases 1.0 and 1.1, and the 1.90 previews, may end a GPU execution at its problem. */
  private mayLackGpuTimes = false;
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
    let wholeMs = NaN;
    let fractionMs = NaN;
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
    else if (record.operation === 'external') this.addSpan(SpanKind.annotation, record, startUs, durationUs);
    else if (record.tensors !== null) this.addPartition(record, record.tensors, startUs, durationUs);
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
    if (this.lacksGpuTimes) {
      output.lack(
        'times',
        'Releases 1.0 and 1.1 time GPU executions only with MKLDNN_VERBOSE=4 (DNNL_VERBOSE=4 in 1.1).',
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
    if (this.mayLackGpuTimes && body.startsWith('exec,gpu,') && !this.isUnended) {
      const record = this.lookUp(this.records, bodyAt, text.length);
      if (!('fault' in record)) {
        this.lacksGpuTimes = true;
        return this.addExecution(record, NaN, NaN);
      }
    }
    this.damaged(asTimed?.fault ?? 'does not end in a time (if it was wrapped, join its pieces)');
  }

  private readMessage(operation: string, text: string): void {
    if (/error|exception/.test(operation)) this.output.property('oneDNN errors', `line ${this.line}`, text);
    // On a GPU, each candidate for a matrix product gets a line too.
    if (operation !== 'info' || /^(?:\w*template:|gpu,gemm,)/.test(text)) return;
    const release = /(oneDNN|DNNL|MKL-DNN) v(\d+(?:\.\d+){0,3})/.exec(text);
    if (release) this.output.info({ producer: `${release[1]} ${release[2]}` });
    if (release) this.mayLackGpuTimes = /^1\.(?:0|1|90)\./.test(release[2]);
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
    const { operation, cacheResult, tensors } = record;
    if (tensors !== null && !this.hasGraph) this.output.info({ dependencies: 'partial' });
    this.hasGraph ||= tensors !== null;
    this.hasCreations ||= operation === 'create';
    return {
      operation,
      isNested: record.isNested,
      // The other "hits" reuse a kernel or a blob to build a primitive that the cache did not have.
      isHit: cacheResult === 'cache_hit' || cacheResult === 'compiled_partition_cache_hit',
      tensors,
      name: writer.intern(operation === 'create' ? creationName(record) : record.name),
      key: writer.addString(record.key),
      detail: writer.addString(record.detail),
      cache:
        cacheResult === ''
          ? 0
          : this.cacheNamed(tensors === null ? 'oneDNN primitives' : 'oneDNN compiled partitions'),
      queue: operation === 'exec' ? this.queueOf(record.engine) : NO_ROW,
    };
  }

  private cacheNamed(name: string): number {
    let id = this.caches.get(name);
    if (id === undefined) {
      const { writer } = this.output;
      writer.note({
        type: 'cache',
        name,
        capacity: null,
        policy: 'lru',
        perThread: false,
        holds: 'operators',
      });
      this.caches.set(name, (id = writer.intern(name)));
    }
    return id;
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
    columns.name[slot] = record.name;
    columns.detail[slot] = record.detail;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = durationUs;
    columns.textOffset[slot] = this.textOffset;
  }

  private addPartition(record: Interned, tensors: Tensors, startUs: number, durationUs: number): void {
    let first = this.partitions.firstCommandIn(startUs, durationUs);
    if (first === NO_ROW) {
      first = this.output.writer.commands.count;
      this.addExecution(record, startUs, durationUs);
    } else {
      this.addSpan(SpanKind.annotation, record, startUs, durationUs);
    }
    this.partitions.link(tensors, first);
  }

  private addCreation(record: Interned, startUs: number, durationUs: number): void {
    const { isHit } = record;
    const kind = isHit ? SpanKind.api : SpanKind.compile;
    this.addSpan(record.isNested ? SpanKind.annotation : kind, record, startUs, durationUs);
    if (record.cache === 0) return;
    const { cacheEvents } = this.output.writer;
    const slot = cacheEvents.add();
    const { columns } = cacheEvents;
    columns.cache[slot] = record.cache;
    columns.key[slot] = record.key;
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
    columns.name[slot] = record.name;
    columns.detail[slot] = record.detail;
    columns.startUs[slot] = startUs;
    columns.durationUs[slot] = durationUs;
    columns.textOffset[slot] = this.textOffset;
  }
}

function creationName({ name, cacheResult, tensors }: TimedRecord): string {
  const result = cacheResult && ` (${cacheResult.replaceAll('_', ' ')})`;
  return `${tensors === null ? 'create' : 'compile'} ${name}${result}`;
}
