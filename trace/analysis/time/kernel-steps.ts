import { CommandKind, NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, countUpTo, rowsOfKind } from '../math/rows.ts';
import { shaderFamilies } from '../view/families.ts';
import { findRepeats, growRepeats, type Repeats } from './repeats.ts';

/** The command rows that bound each repeat of the same kernels, or null if they do not repeat. */
export function kernelStepBounds(trace: Trace): Int32Array | null {
  const { commands } = trace;
  const kernels = rowsOfKind(allRows(commands.count), commands.kind, CommandKind.kernel, CommandKind.render);
  const isWaitedAfter = waitMarks(trace, kernels);
  const repeats =
    repeatsOf(kernels, isWaitedAfter, (row) => commands.name[row]) ??
    repeatsOfFamilies(trace, kernels, isWaitedAfter);
  if (repeats === null) return null;

  const { start, end, period } = repeats;
  const bounds = new Int32Array(Math.floor((end - start) / period) + 1);
  for (let step = 0; step < bounds.length; step++) {
    const next = start + step * period;
    let row = next < kernels.length ? kernels[next] : commands.count;
    // Uploads and clears prepare the next step, while copies and readbacks finish the last.
    while (row > 0 && row < commands.count && preparesWork(commands.kind[row - 1])) row--;
    bounds[step] = row;
  }
  return bounds;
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
