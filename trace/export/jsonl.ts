import type { Trace } from '../model/trace.ts';
import { commandKindNames, dependencyStamps, hasBarrier, ownDurationText } from './command-facts.ts';
import { convertingOnce, microsecondsText } from './text-chunks.ts';

/** One command a line, in queue order. */
export function* jsonLines(trace: Trace): Generator<string> {
  const { stamp, kind, name, startUs, count } = trace.commands;
  const quoted = convertingOnce(trace.strings, JSON.stringify);
  for (let row = 0; row < count; row++) {
    yield (
      `{"stamp":${stamp[row]},"kind":"${commandKindNames[kind[row]]}","name":${quoted(name[row])},` +
      `"deps":[${dependencyStamps(trace, row).join(',')}],"barrier":${hasBarrier(trace, row)},` +
      `"startUs":${microsecondsText(startUs[row])},"durationUs":${ownDurationText(trace, row)}}\n`
    );
  }
}
