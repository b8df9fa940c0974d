import { CommandKind, NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, countUpTo, groupRows, rowsOfKind } from '../math/rows.ts';
import { shaderFamilies } from '../view/families.ts';
import { findRepeats, growRepeats, type Repeats } from './repeats.ts';

const LEAST_VARYING_STEPS = 5;

/** The command rows that bound each repeat of the same kernels, or null if they do not repeat. */
export function kernelStepBounds(trace: Trace): Int32Array | null {
  const { commands } = trace;
  const kernels = rowsOfKind(allRows(commands.count), commands.kind, CommandKind.kernel, CommandKind.render);
  const isWaitedAfter = waitMarks(trace, kernels);
  const repeats =
    repeatsOf(kernels, isWaitedAfter, (row) => commands.name[row]) ??
    repeatsOfFamilies(trace, kernels, isWaitedAfter);
  const starts = repeats === null ? startsAfterWaits(trace, kernels, isWaitedAfter) : startsOf(repeats);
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

/** 1 for each kernel after which the host waited before it enqueued another. */
function waitMarks({ syncs }: Trace, kernels: Int32Array): Uint8Array {
  const marks = new Uint8Array(kernels.length);
  for (let sync = 0; sync < syncs.count; sync++) {
    if (syncs.kind[sync] !== SyncKind.wait) continue;
    const kernelsBefore = countUpTo(kernels, syncs.after[sync]);
    if (kernelsBefore > 0) marks[kernelsBefore - 1] = 1;
  }
  return marks;
}

/** A loop that compiles a shader for each shape repeats too, once the numbers in its shaders are ignored. */
function repeatsOfFamilies(trace: Trace, kernels: Int32Array, isWaitedAfter: Uint8Array): Repeats | null {
  if (trace.programs.count < 2) return null;
  const families = shaderFamilies(trace);
  const { program } = trace.commands;
  return repeatsOf(kernels, isWaitedAfter, (row) =>
    program[row] === NO_ROW ? NO_ROW : families[program[row]],
  );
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
  const { period } = found;
  const { start, end } = growRepeats(tokens, found.start, period);

  const lastWait = isWaitedAfter.subarray(0, end).lastIndexOf(1);
  const endsWithWait = lastWait >= start + period && isWaitedAfter[lastWait - period] === 1;
  const alignedStart = endsWithWait ? start + ((lastWait + 1 - start) % period) : start;
  return end - alignedStart >= 2 * period ? { start: alignedStart, end, period } : null;
}
