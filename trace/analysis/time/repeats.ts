/** A stretch of a sequence in which each element equals the one `period` before it. */
export interface Repeats {
  start: number;
  end: number;
  period: number;
}

const LEAST_COVERAGE = 0.6;
/** With this much covered, a longer period could add little. */
export const AMPLE_COVERAGE = 0.9;

/**
 * The repeat that covers most of `tokens`, at least twice over, with a set-up before it and a tail after
 * it allowed. A stretch that covers over half holds the middle, so each period is grown from there.
 */
export function findRepeats(tokens: Int32Array): Repeats | null {
  const { length } = tokens;
  let best: Repeats | null = null;
  let bestLength = length * LEAST_COVERAGE;
  let comparisonsLeft = 16 * length;
  for (let period = 1; period * 2 <= length && comparisonsLeft > 0; period++) {
    const repeats = growRepeats(tokens, (length - period) >> 1, period);
    const covered = repeats.end - repeats.start;
    comparisonsLeft -= covered - period;
    if (covered < 2 * period) continue;
    if (covered >= length * AMPLE_COVERAGE) return repeats;
    if (covered > bestLength) {
      best = repeats;
      bestLength = covered;
    }
    // A period that fits in this stretch beside its own is a multiple of it (Fine and Wilf), and ends with it.
    period = covered - period;
  }
  return best;
}

/** The longest stretch with this period that holds the `period` tokens from `seed`. */
export function growRepeats(tokens: Int32Array, seed: number, period: number): Repeats {
  let start = seed;
  let end = seed + period;
  while (start > 0 && tokens[start - 1] === tokens[start - 1 + period]) start--;
  while (end < tokens.length && tokens[end] === tokens[end - period]) end++;
  return { start, end, period };
}
