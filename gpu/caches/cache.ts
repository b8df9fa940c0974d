import { CacheLife } from './cache-life.ts';
import { type CacheKey, keyText } from './signature.ts';

/** One value for each key, which any number of users may have at once. */
export class Cache<V> extends CacheLife<V> {
  /** The value is good until this thread's next call on the cache, or its next `await`. */
  getOrAdd(key: CacheKey, create: () => V): V {
    return this.findOrAdd(keyText(key), create).value;
  }

  has(key: CacheKey): boolean {
    return this.open().has(keyText(key));
  }

  /** Removes the key in all threads. */
  remove(key: CacheKey): void {
    const store = this.open();
    if (this.isThreadLocal) this.host.removeInAllThreads(this.name, keyText(key));
    store.remove(keyText(key));
  }
}
