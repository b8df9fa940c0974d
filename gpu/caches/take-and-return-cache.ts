import { CacheLife } from './cache-life.ts';
import type { Lease } from './cache-store.ts';
import { type CacheKey, keyText } from './signature.ts';

export const DEFAULT_TAKE_AND_RETURN_CAPACITY = 40;

/** For working memory, which two users cannot share. Entries that are out count against the capacity. */
export class TakeAndReturnCache<V> extends CacheLife<V> {
  /** The entry of this key that came back last, or else a new one. */
  take(key: CacheKey, create: () => V): Lease<V> {
    return this.findOrAdd(keyText(key), create);
  }

  /** Safe as soon as its commands are enqueued: the next user's commands will depend on them. */
  giveBack(lease: Lease<V>): void {
    this.open().giveBack(lease);
  }

  /** Entries taken and not yet given back. */
  get outstanding(): number {
    return this.open().counts().outstanding;
  }
}
