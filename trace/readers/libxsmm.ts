import { CacheEventKind, type KindOf } from '../model/kinds.ts';
import { ByteMemo } from './byte-memo.ts';
import { LineReader } from './line-reader.ts';
import type { LogFormat } from './log-format.ts';
import type { LogOutput } from './log-output.ts';

export const libxsmmFormat: LogFormat = {
  id: 'libxsmm',
  title: "TensorFlow's libxsmm cache lines",
  signature: /(?:Created|Used existing|Returned|Removing old|Deleting tensor) cache entry at /,
  createReader: (output) => new LibxsmmReader(output),
};

const CACHE = 'libxsmm';
const KINDS: Record<string, KindOf<typeof CacheEventKind>> = {
  Created: CacheEventKind.miss,
  'Used existing': CacheEventKind.hit,
  Returned: CacheEventKind.return,
  'Removing old': CacheEventKind.eviction,
  'Deleting tensor': CacheEventKind.removal,
};
const BEGINNINGS = Object.keys(KINDS).map((words) => `${words} cache entry`);
const RECORD_START = /(?:Created|Used existing|Returned|Removing old|Deleting tensor) cache entry/;
/** A line up to its first comma, after which come only totals. */
const RECORD = /^(.+) cache entry at (\w+)(?: for (\d+x\d+x\d+ max_threads \d+))?$/;
/** TensorFlow's own log prefix, in local time. */
const TIME = /\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})?(?=: )/;
const MINUTE_CHARS = 'YYYY-MM-DD hh:mm'.length;

interface Step {
  kind: KindOf<typeof CacheEventKind>;
  address: string;
  /** Null when an entry leaves: those lines give only its address. */
  key: number | null;
}

class LibxsmmReader extends LineReader {
  private readonly cache: number;
  private readonly steps = new ByteMemo((text) => this.stepOf(text));
  private readonly minutesUs = new ByteMemo((text) => Date.parse(`${text.replace(' ', 'T')}Z`) * 1000);
  /** The key of each live entry, by address. Null once it is evicted, because its deletion is logged too. */
  private readonly entries = new Map<string, number | null>();

  constructor(output: LogOutput) {
    super(output);
    const { writer } = output;
    this.cache = writer.intern(CACHE);

    output.info({ producer: 'TensorFlow (libxsmm)', runtime: 'cpu', timing: 'off' });
    // Each graph node has a cache of 40, and the lines do not say which node wrote them.
    writer.note({
      type: 'cache',
      name: CACHE,
      capacity: null,
      policy: 'exclusive',
      perThread: false,
      holds: 'operators',
    });
    output.lack(
      'kernels',
      "These lines record only the cache, summed over all graph nodes. For operators and times, save TensorFlow's timeline (RunOptions.FULL_TRACE).",
    );
  }

  protected readLine(text: string): void {
    const start = text.search(RECORD_START);
    if (start < 0) return this.checkNotCutIn(text, BEGINNINGS);
    const comma = text.indexOf(',', start);
    const step = this.lookUp(this.steps, start, comma < 0 ? text.length : comma);
    if (step === null) return this.damaged('names no cache entry');
    if (this.isUnended && step.key !== null && !/total cache size = -?\d+$/.test(text))
      return this.damaged('');

    const { kind, address } = step;
    const known = this.entries.get(address);
    const key = step.key ?? known ?? 0;
    if (kind === CacheEventKind.removal) this.entries.delete(address);
    else if (known !== step.key) this.entries.set(address, step.key);
    if (kind === CacheEventKind.removal && known === null) return;

    const { cacheEvents } = this.output.writer;
    const slot = cacheEvents.add();
    cacheEvents.columns.cache[slot] = this.cache;
    cacheEvents.columns.key[slot] = key;
    cacheEvents.columns.kind[slot] = kind;
    const time = start === 0 ? null : TIME.exec(text);
    if (time === null) return;
    const minuteUs = this.lookUp(this.minutesUs, time.index, time.index + MINUTE_CHARS);
    const seconds = this.numberIn(time.index + MINUTE_CHARS + 1, time.index + time[0].length);
    cacheEvents.columns.timeUs[slot] = this.output.timeUs(minuteUs, seconds * 1e6);
  }

  private stepOf(text: string): Step | null {
    const [, words, address, shape] = RECORD.exec(text) ?? [];
    if (!Object.hasOwn(KINDS, words)) return null;
    const kind = KINDS[words];
    const isLeaving = kind === CacheEventKind.eviction || kind === CacheEventKind.removal;
    if (isLeaving !== (shape === undefined)) return null;
    return { kind, address, key: isLeaving ? null : this.output.writer.intern(shape) };
  }

  protected conclude(): void {}
}
