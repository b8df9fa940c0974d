import { CommandKind, NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, countUpTo, groupRows, rowsOfKind } from '../math/rows.ts';
import { shaderFamilies } from '../view/families.ts';
import { AMPLE_COVERAGE, findRepeats, growRepeats, type Repeats } from './repeats.ts';

const LEAST_VARYING_STEPS = 5;
const LEAST_LONE_KERNEL_STEPS = 10;

/** The command rows that bound each repeat of the same kernels, or null if they do not repeat. */
export function kernelStepBounds(trace: Trace): Int32Array | null {
  const { commands } = trace;
  const kernels = rowsOfKind(allRows(commands.count), commands.kind, CommandKind.kernel, CommandKind.render);
  const isWaitedAfter = syncMarks(trace, kernels, SyncKind.wait);
  const repeats =
    repeatsOf(kernels, isWaitedAfter, (row) => commands.name[row]) ??
    repeatsOfFamilies(trace, kernels, isWaitedAfter);
  const exact = repeats && startsOf(bySubmits(repeats, syncMarks(trace, kernels, SyncKind.flush)));
  const isAmple = repeats !== null && repeats.end - repeats.start >= kernels.length * AMPLE_COVERAGE;
  const starts = isAmple ? exact : (startsAfterWaits(trace, kernels, isWaitedAfter) ?? exact);
  if (starts === null) return null;

  const bounds = new Int32Array(starts.length);
  for (let step = 0; step < bounds.length; step++) {
    let row = starts[step] < kernels.length ? kernels[starts[step]] : commands.count;
    // Uploads and clears prepare the next step, while copies and readbacks finish the last.
    while (row > 0 && row < commands.count && preparesWork(commands.kind[row - 1])) row--;
    bounds[step] = row;
  }
  return bounds;
}

/** Where every submit holds the same few repeats, as in a loop of ten like dispatches a frame, a submit is a step. */
function bySubmits(repeats: Repeats, isSubmittedAfter: Uint8Array): Repeats {
  const { start, end } = repeats;
  const period = isSubmittedAfter.indexOf(1, start) + 1 - start;
  if (period <= repeats.period || period % repeats.period !== 0 || end - start < 2 * period) return repeats;
  for (let index = start; index < end; index++) {
    if (isSubmittedAfter[index] !== Number((index + 1 - start) % period === 0)) return repeats;
  }
  return { start, end, period };
}

/** Indices of kernels: the first of each step, and the one after the last step. */
function startsOf({ start, end, period }: Repeats): Int32Array {
  return allRows(Math.floor((end - start) / period) + 1).map((step) => start + step * period);
}

/** Steps that vary, as when a cache misses in some, still show by the host waiting after the same kernel each time. */
function startsAfterWaits(
  { commands, strings }: Trace,
  kernels: Int32Array,
  isWaitedAfter: Uint8Array,
): Int32Array | null {
  const waited = rowsOfKind(allRows(kernels.length), isWaitedAfter, 1).map((index) => kernels[index]);
  const [ends] = groupRows(waited, commands.name, strings.length).sort((a, b) => b.length - a.length);
  if (ends === undefined || ends.length < Math.max(LEAST_VARYING_STEPS, waited.length / 2)) return null;
  return Int32Array.from([0, ...ends.map((row) => countUpTo(kernels, row))]);
}

function preparesWork(kind: number): boolean {
  return kind === CommandKind.upload || kind === CommandKind.clear;
}

/** 1 for each kernel after which the host waited, or submitted, before it enqueued another. */
function syncMarks({ syncs }: Trace, kernels: Int32Array, kind: number): Uint8Array {
  const marks = new Uint8Array(kernels.length);
  for (let sync = 0; sync < syncs.count; sync++) {
    if (syncs.kind[sync] !== kind) continue;
    const kernelsBefore = countUpTo(kernels, syncs.after[sync]);
    if (kernelsBefore > 0) marks[kernelsBefore - 1] = 1;
  }
  return marks;
}

/** A loop that compiles a shader for each shape repeats too, once the numbers in its shaders are ignored. */
function repeatsOfFamilies(trace: Trace, kernels: Int32Array, isWaitedAfter: Uint8Array): Repeats | null {
  const { programs, commands } = trace;
  if (programs.count < 2 || !programs.code.some(Boolean)) return null;
  const families = shaderFamilies(trace);
  return repeatsOf(kernels, isWaitedAfter, (row) => families[commands.program[row]] ?? NO_ROW);
}

/** Where the host's waits repeat with the kernels, they say how long a step is and where it ends. */
function repeatsOf(
  kernels: Int32Array,
  isWaitedAfter: Uint8Array,
  tokenOf: (row: number) => number,
): Repeats | null {
  const tokens = new Int32Array(kernels.length);
  const withWaits = new Int32Array(kernels.length);
  for (let index = 0; index < kernels.length; index++) {
    tokens[index] = tokenOf(kernels[index]);
    withWaits[index] = tokens[index] * 2 + isWaitedAfter[index];
  }
  const found = findRepeats(withWaits) ?? findRepeats(tokens);
  if (found === null) return null;
  // A few dispatches of one kernel in a row are no loop.
  const isBrief = found.period === 1 && found.end - found.start < LEAST_LONE_KERNEL_STEPS;
  if (isBrief && isWaitedAfter[found.start] === 0) return null;
  const { period } = found;
  const { start, end } = growRepeats(tokens, found.start, period);

  const lastWait = isWaitedAfter.subarray(0, end).lastIndexOf(1);
  const endsWithWait = lastWait >= start + period && isWaitedAfter[lastWait - period] === 1;
  const alignedStart = endsWithWait ? start + ((lastWait + 1 - start) % period) : start;
  return end - alignedStart >= 2 * period ? { start: alignedStart, end, period } : null;
}
