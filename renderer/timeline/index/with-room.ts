import type { ColumnArray } from '../../../trace/model/schema.ts';

/** The array itself if it is long enough, or else a longer copy in shared memory. */
export function withRoom<A extends ColumnArray>(array: A, length: number): A {
  if (array.length >= length) return array;
  const Type = array.constructor as new (buffer: ArrayBufferLike) => A;
  const grown = new Type(new SharedArrayBuffer(length * 2 * array.BYTES_PER_ELEMENT));
  grown.set(array);
  return grown;
}
