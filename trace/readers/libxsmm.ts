import { CacheEventKind, type KindOf } from '../model/kinds.ts';
import { LineReader } from './line-reader.ts';
import type { LogFormat } from './log-format.ts';
import type { LogOutput } from './log-output.ts';
import { detached, TextMemo } from './text-memo.ts';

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
const RECORD =
  /(Created|Used existing|Returned|Removing old|Deleting tensor) cache entry(?: at (\w+)(?:$| for (\d+x\d+x\d+ max_threads \d+)(?:,|$)))?/;
/** TensorFlow's own log prefix, in local time. */
const TIME = /(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(\.\d{1,9})?: /;

class LibxsmmReader extends LineReader {
  private readonly cache: number;
  private readonly keys: TextMemo<number>;
  private readonly secondsUs = new TextMemo((text) => Date.parse(`${text.replace(' ', 'T')}Z`) * 1000);
  /** The key of each live entry, by address. Null once it is evicted, because its deletion is logged too. */
  private readonly entries = new Map<string, number | null>();

  constructor(output: LogOutput) {
    super(output);
    const { writer } = output;
    this.cache = writer.intern(CACHE);
    this.keys = new TextMemo((key) => writer.intern(key));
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
    const match = RECORD.exec(text);
    if (match === null)
      return this.checkNotCutIn(
        text,
        Object.keys(KINDS).map((words) => `${words} cache entry`),
      );
    const [, words, address, shape] = match;
    const kind = KINDS[words];
    const isLeaving = kind === CacheEventKind.eviction || kind === CacheEventKind.removal;
    if (address === undefined || (shape === undefined) !== isLeaving)
      return this.damaged('names no cache entry');
    if (this.isUnended && !isLeaving && !/total cache size = -?\d+$/.test(text)) return this.damaged('');

    const known = this.entries.get(address);
    const key = isLeaving ? (known ?? 0) : this.keys.get(shape);
    if (kind === CacheEventKind.removal) this.entries.delete(address);
    else if (kind === CacheEventKind.eviction) this.entries.set(detached(address), null);
    else if (known !== key) this.entries.set(detached(address), key);
    if (kind === CacheEventKind.removal && known === null) return;

    const { cacheEvents } = this.output.writer;
    const slot = cacheEvents.add();
    cacheEvents.columns.cache[slot] = this.cache;
    cacheEvents.columns.key[slot] = key;
    cacheEvents.columns.kind[slot] = kind;
    const time = match.index === 0 ? null : TIME.exec(text);
    if (time)
      cacheEvents.columns.timeUs[slot] = this.output.timeUs(
        this.secondsUs.get(time[1]),
        Number(time[2] ?? 0) * 1e6,
      );
  }

  protected conclude(): void {}
}
