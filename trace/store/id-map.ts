/** Translates one producer's ids into the store's. */
export class IdMap {
  count = 0;
  /** Null while each id is its own translation, as it is for the rows of a lone producer. */
  ids: Int32Array | null = null;

  push(storeId: number): void {
    this.pushRange(storeId, 1);
  }

  pushRange(firstStoreId: number, length: number): void {
    const first = this.count;
    this.count += length;
    if (this.ids === null && firstStoreId === first) return;
    if (this.ids === null || this.ids.length < this.count) {
      const grown = new Int32Array(this.count * 2);
      if (this.ids !== null) grown.set(this.ids);
      else for (let id = 0; id < first; id++) grown[id] = id;
      this.ids = grown;
    }
    for (let index = 0; index < length; index++) this.ids[first + index] = firstStoreId + index;
  }

  /** Rewrites `column[first..end)` in place. False if it holds an id that the producer never defined. */
  translate(column: Int32Array | Uint32Array, first: number, end: number, lowestAllowed: number): boolean {
    const { ids, count } = this;
    for (let row = first; row < end; row++) {
      const id = column[row];
      if (id < lowestAllowed || id >= count) return false;
      if (ids !== null && id >= 0) column[row] = ids[id];
    }
    return true;
  }
}
