import { lastUpTo } from './rows.ts';

const MOVES_PER_EVENT = 24;

interface TimedTable {
  startUs: Float64Array;
  durationUs: Float64Array;
}

/** The time that some events cover, as ascending intervals that do not touch. */
export class Coverage {
  readonly startsUs: Float64Array;
  readonly endsUs: Float64Array;
  /** The total length of the intervals before each index. */
  private readonly sumsUs: Float64Array;
  private lastIndex = -1;

  /** Takes over both arrays. A union depends only on the sorted starts and the sorted ends, not on their pairing. */
  constructor(startsUs: Float64Array, endsUs: Float64Array) {
    if (!sortIfNearlySorted(startsUs, endsUs)) {
      startsUs.sort();
      endsUs.sort();
    }
    let count = 0;
    for (let index = 0; index < startsUs.length; index++) {
      if (count === 0 || startsUs[index] > endsUs[count - 1]) {
        startsUs[count] = startsUs[index];
        endsUs[count++] = endsUs[index];
      } else if (endsUs[index] > endsUs[count - 1]) endsUs[count - 1] = endsUs[index];
    }
    this.startsUs = startsUs.subarray(0, count);
    this.endsUs = endsUs.subarray(0, count);
    this.sumsUs = new Float64Array(count + 1);
    for (let index = 0; index < count; index++) {
      this.sumsUs[index + 1] = this.sumsUs[index] + (endsUs[index] - startsUs[index]);
    }
  }

  /** Of the rows that have times, cut to `fromUs..toUs`. */
  static of(table: TimedTable, rows: Int32Array, fromUs = -Infinity, toUs = Infinity): Coverage {
    const { startUs, durationUs } = table;
    const starts = new Float64Array(rows.length);
    const ends = new Float64Array(rows.length);
    let count = 0;
    for (let index = 0; index < rows.length; index++) {
      const start = Math.max(startUs[rows[index]], fromUs);
      const end = Math.min(startUs[rows[index]] + durationUs[rows[index]], toUs);
      if (!(start <= end)) continue;
      starts[count] = start;
      ends[count++] = end;
    }
    return new Coverage(starts.subarray(0, count), ends.subarray(0, count));
  }

  get count(): number {
    return this.startsUs.length;
  }

  get totalUs(): number {
    return this.sumsUs[this.count];
  }

  /** The last interval that starts at or before `timeUs`, or -1. Quickest for rising times. */
  indexAt(timeUs: number): number {
    return (this.lastIndex = lastUpTo(this.startsUs, timeUs, this.lastIndex));
  }

  within(fromUs: number, toUs: number): number {
    if (this.count === 0 || !(fromUs < toUs)) return 0;
    const last = this.indexAt(toUs);
    return last < 0 || this.endsUs[last] <= fromUs ? 0 : this.before(toUs) - this.before(fromUs);
  }

  /** How much of this time `other` does not cover. */
  outsideUs(other: Coverage): number {
    return this.startsUs.reduce(
      (us, startUs, index) => us - other.within(startUs, this.endsUs[index]),
      this.totalUs,
    );
  }

  union(other: Coverage): Coverage {
    if (other.count === 0) return this;
    return new Coverage(merged(this.startsUs, other.startsUs), merged(this.endsUs, other.endsUs));
  }

  private before(timeUs: number): number {
    const index = this.indexAt(timeUs);
    return index < 0 ? 0 : this.sumsUs[index] + (Math.min(timeUs, this.endsUs[index]) - this.startsUs[index]);
  }
}

/** Events come nearly in order of time, where insertion beats a full sort. Gives up, half done, if they do not. */
function sortIfNearlySorted(startsUs: Float64Array, endsUs: Float64Array): boolean {
  let moves = 0;
  for (let index = 1; index < startsUs.length; index++) {
    const startUs = startsUs[index];
    if (startUs >= startsUs[index - 1]) continue;
    const endUs = endsUs[index];
    let place = index;
    for (; place > 0 && startsUs[place - 1] > startUs; place--) {
      startsUs[place] = startsUs[place - 1];
      endsUs[place] = endsUs[place - 1];
    }
    startsUs[place] = startUs;
    endsUs[place] = endUs;
    moves += index - place;
    if (moves > MOVES_PER_EVENT * startsUs.length) return false;
  }
  return true;
}

function merged(first: Float64Array, second: Float64Array): Float64Array {
  const all = new Float64Array(first.length + second.length);
  for (let index = 0, left = 0, right = 0; index < all.length; index++) {
    const takesFirst = right === second.length || (left < first.length && first[left] <= second[right]);
    all[index] = takesFirst ? first[left++] : second[right++];
  }
  return all;
}
