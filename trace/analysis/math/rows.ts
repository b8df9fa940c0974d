export function allRows(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}

/** Several times as fast as a typed array's own `filter`, which collects into a plain array. */
export function rowsWhere(rows: Int32Array, isWanted: (row: number) => boolean): Int32Array {
  const wanted = new Int32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) if (isWanted(rows[index])) wanted[count++] = rows[index];
  return wanted.subarray(0, count);
}

/** The rows whose value in an enumeration column is one of `kinds`. Where all are, it is `rows` itself. */
export function rowsOfKind(rows: Int32Array, column: Uint8Array, ...kinds: number[]): Int32Array {
  const mask = kinds.reduce((bits, kind) => bits | (1 << kind), 0);
  // Often all or none are wanted, which needs no new array.
  const takesFirst = (mask >> column[rows[0]]) & 1;
  let index = 0;
  while (index < rows.length && ((mask >> column[rows[index]]) & 1) === takesFirst) index++;
  let count = takesFirst * index;
  if (index === rows.length) return takesFirst ? rows : rows.subarray(0, 0);
  const wanted = new Int32Array(count + rows.length - index);
  wanted.set(rows.subarray(0, count));
  for (; index < rows.length; index++) {
    if ((mask >> column[rows[index]]) & 1) wanted[count++] = rows[index];
  }
  return wanted.subarray(0, count);
}

/** Splits rows by their value in `ids`, from -1 to below `idCount`. Groups and rows keep their first order. */
export function groupRows(rows: Int32Array, ids: Uint32Array | Int32Array, idCount: number): Int32Array[] {
  const cursors = new Int32Array(idCount + 1);
  const seen: number[] = [];
  for (let index = 0; index < rows.length; index++) {
    const slot = ids[rows[index]] + 1;
    if (cursors[slot]++ === 0) seen.push(slot);
  }
  if (seen.length === 1) return [rows];
  const sorted = new Int32Array(rows.length);
  let start = 0;
  const groups = seen.map((slot) => {
    const group = sorted.subarray(start, start + cursors[slot]);
    cursors[slot] = start;
    start += group.length;
    return group;
  });
  for (let index = 0; index < rows.length; index++) sorted[cursors[ids[rows[index]] + 1]++] = rows[index];
  return groups;
}

/** How many of the ascending `values` are at most `limit`. */
export function countUpTo(values: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the last of the ascending `values` that is at most `limit`, or -1. Quickest at or right after `guess`. */
export function lastUpTo(values: Float64Array, limit: number, guess: number): number {
  if (guess < 0 || values[guess] <= limit) {
    if (guess + 1 === values.length || values[guess + 1] > limit) return guess;
    if (values[guess + 1] <= limit && (guess + 2 === values.length || values[guess + 2] > limit))
      return guess + 1;
  }
  return countUpTo(values, limit) - 1;
}
