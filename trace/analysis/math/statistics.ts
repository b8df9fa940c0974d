export function knownOrNull(value: number | undefined): number | null {
  return value === undefined || Number.isNaN(value) ? null : value;
}

/** The values of `column` at `rows`, without the unknown ones. */
export function knownValues(rows: Int32Array, column: Float64Array): Float64Array {
  const values = new Float64Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++) {
    const value = column[rows[index]];
    if (!Number.isNaN(value)) values[count++] = value;
  }
  return values.subarray(0, count);
}

/** Null if there are rows and none has a value. */
export function sumOf(rows: Int32Array, column: Float64Array): number | null {
  let sum = 0;
  let isKnown = rows.length === 0;
  for (let index = 0; index < rows.length; index++) {
    const value = column[rows[index]];
    if (Number.isNaN(value)) continue;
    sum += value;
    isKnown = true;
  }
  return isKnown ? sum : null;
}

/**
 * Interpolates between neighbours. Reorders `values`, in linear time, instead of sorting them. Right after
 * asking for a lower fraction, pass it as `settled` to skip the values below it.
 */
export function quantile(values: Float64Array, fraction: number, settled = 0): number | null {
  if (values.length === 0) return null;
  const position = (values.length - 1) * fraction;
  const rank = Math.floor(position);
  select(values, rank, Math.floor((values.length - 1) * settled));
  if (rank === position) return values[rank];
  let next = Infinity;
  for (let index = rank + 1; index < values.length; index++) if (values[index] < next) next = values[index];
  return values[rank] + (next - values[rank]) * (position - rank);
}

export function medianOf(rows: Int32Array, column: Float64Array): number | null {
  return quantile(knownValues(rows, column), 0.5);
}

/** Quickselect: puts the value of that rank in its place, with none smaller after it. */
function select(values: Float64Array, rank: number, first: number): void {
  let low = first;
  let end = values.length;
  while (end - low > 1) {
    // A random pivot keeps the time linear on any input, and has no effect on the result.
    const pivot = values[low + Math.floor(Math.random() * (end - low))];
    let split = partition(values, low, end, pivot, false);
    if (split === low) {
      split = partition(values, low, end, pivot, true);
      if (rank < split || split === low) return;
    }
    if (rank < split) end = split;
    else low = split;
  }
}

/** Moves the values below `pivot` to the front, and returns where the rest begin. It has no branch to mispredict. */
function partition(
  values: Float64Array,
  low: number,
  end: number,
  pivot: number,
  takesEqual: boolean,
): number {
  let split = low;
  for (let index = low; index < end; index++) {
    const value = values[index];
    values[index] = values[split];
    values[split] = value;
    split += takesEqual ? +(value <= pivot) : +(value < pivot);
  }
  return split;
}

/** The most frequent value of `column` at `rows` other than 0, which is the empty string; else 0. */
export function commonestText(rows: ArrayLike<number>, column: Uint32Array): number {
  const counts = new Map<number, number>();
  let best = 0;
  let bestCount = 0;
  for (let index = 0; index < rows.length; index++) {
    const id = column[rows[index]];
    if (id === 0) continue;
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    if (count <= bestCount) continue;
    best = id;
    bestCount = count;
  }
  return best;
}
