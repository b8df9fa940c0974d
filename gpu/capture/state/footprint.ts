import { Avoidable, type KindOf } from '../../../trace/model/kinds.ts';

/** What a command really does to a range, whatever its bindings declare. */
export const Touch = {
  read: 1,
  write: 2,
  /** Beside `write`: every byte is certain to be written, as by a copy and unlike by a shader. */
  fill: 4,
} as const;

/** A command's real effect on one resource. */
export interface Footprint {
  /** Its number in the hazard tracker. */
  readonly tag: number;
  /** All its touches together. */
  readonly touch: number;
  readonly ranges: readonly Range[];
}

export type Range = readonly [start: number, end: number, touch: number];

/** Footprints that cover a whole resource, by tag. A plain read has tag 0, the tracker's fast path. */
const WHOLE: Footprint[] = [1, 2, 3, 4, 5, 6, 7].map((touch) => ({
  tag: touch - 1,
  touch,
  ranges: [[0, Infinity, touch]],
}));
/** Past either, a use counts as one of the whole resource, which can only make an edge look needed. */
const MOST_RANGES = 8;
const MOST_FOOTPRINTS = 4096;

export function wholeFootprint(touch: number): Footprint {
  return WHOLE[touch - 1];
}

/** The distinct footprints on parts of one resource. */
export class PartialFootprints {
  private readonly byRanges = new Map<string, Footprint>();
  private readonly byTag = [...WHOLE];

  of(ranges: readonly Range[]): Footprint {
    let key = '';
    let touch = 0;
    for (const range of ranges) {
      key += `${range[0]} ${range[1]} ${range[2]},`;
      touch |= range[2];
    }
    let footprint = this.byRanges.get(key);
    if (footprint === undefined) {
      if (ranges.length > MOST_RANGES || this.byTag.length === MOST_FOOTPRINTS) {
        return wholeFootprint(touch & ~Touch.fill);
      }
      footprint = { tag: this.byTag.length, touch, ranges };
      this.byTag.push(footprint);
      this.byRanges.set(key, footprint);
    }
    return footprint;
  }

  tagged(tag: number): Footprint {
    return this.byTag[tag];
  }
}

export function footprintTagged(tag: number, partial: PartialFootprints | null): Footprint {
  return tag < WHOLE.length ? WHOLE[tag] : partial!.tagged(tag);
}

/** Judges a hazard that the runtime enforces. `wasRead`: a command between the two has read the resource. */
export function avoidability(
  earlier: Footprint,
  later: Footprint,
  wasRead: boolean,
): KindOf<typeof Avoidable> {
  if (((earlier.touch | later.touch) & Touch.write) === 0) return Avoidable.neverWritten;
  let verdict: KindOf<typeof Avoidable> = Avoidable.disjointRanges;
  for (let first = 0; first < earlier.ranges.length; first++) {
    const before = earlier.ranges[first];
    for (let second = 0; second < later.ranges.length; second++) {
      const after = later.ranges[second];
      if (before[0] >= after[1] || after[0] >= before[1] || ((before[2] | after[2]) & Touch.write) === 0)
        continue;
      if (after[2] & Touch.read) return Avoidable.no;
      // A shader may write only part, as after a clear, so an unread earlier write may still be wanted.
      const isFilled = after[2] & Touch.fill && after[0] <= before[0] && after[1] >= before[1];
      if (before[2] & Touch.write && !wasRead && !isFilled) return Avoidable.no;
      verdict = Avoidable.bufferReuse;
    }
  }
  return verdict;
}
