import { CacheEventFlag, CacheEventKind, type KindOf, NO_ROW } from '../../../trace/model/kinds.ts';
import type { NoteOf } from '../../../trace/model/notes.ts';
import type { Capture } from '../capture.ts';

/** Keeps memory flat. An identical object made longer ago than this many others is not recognised. */
const REMEMBERED_KEYS = 1 << 16;

/** What identical objects share. */
export interface CacheKey {
  /** The id of its text. */
  readonly text: number;
  /** Objects made so far. */
  made: number;
}

export interface Cached {
  readonly key: CacheKey;
  uses: number;
}

export interface Miss {
  startUs: number;
  costUs: number;
  location: number;
  isAvoidable?: boolean;
  program?: number;
}

/**
 * The program's own reuse of one kind of object, seen as a cache. Making an object is a miss, which stands for
 * its first use; every further use is a hit.
 */
export class ObjectCache<Key extends CacheKey = CacheKey> {
  private readonly capture: Capture;
  private readonly name: number;
  private readonly keys = new Map<string | number, Key>();

  constructor(capture: Capture, name: string, holds: NoteOf<'cache'>['holds']) {
    this.capture = capture;
    this.name = capture.writer.intern(name);
    capture.writer.note({ type: 'cache', name, capacity: null, policy: 'none', perThread: true, holds });
  }

  /** The key of all objects with this `identity`. */
  keyFor(identity: string | number, create: () => Key): Key {
    let key = this.keys.get(identity);
    if (key === undefined) {
      if (this.keys.size === REMEMBERED_KEYS) this.keys.clear();
      this.keys.set(identity, (key = create()));
    }
    return key;
  }

  miss(key: Key, { startUs, costUs, location, isAvoidable = key.made > 0, program = NO_ROW }: Miss): void {
    key.made++;
    const slot = this.add(CacheEventKind.miss, key, startUs);
    const { columns } = this.capture.writer.cacheEvents;
    columns.flags[slot] = isAvoidable ? CacheEventFlag.avoidable : 0;
    columns.costUs[slot] = costUs;
    columns.location[slot] = location;
    columns.program[slot] = program;
  }

  use(object: Cached, timeUs: number): void {
    if (object.uses++ > 0) this.add(CacheEventKind.hit, object.key, timeUs);
  }

  private add(kind: KindOf<typeof CacheEventKind>, key: CacheKey, timeUs: number): number {
    const { writer, thread } = this.capture;
    const slot = writer.cacheEvents.add();
    const { columns } = writer.cacheEvents;
    columns.cache[slot] = this.name;
    columns.key[slot] = key.text;
    columns.kind[slot] = kind;
    columns.thread[slot] = thread;
    columns.timeUs[slot] = timeUs;
    return slot;
  }
}
