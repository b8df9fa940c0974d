import { type Facts, runTimeUs } from './rule.ts';

/** Of the run's time after warm-up. */
const LEAST_SHARE = 0.05;

/** Whether a fault at the line `source` lies inside a library, and costs too little to be worth working around. */
export function isLibraryTrifle(facts: Facts, source: string | null, costUs: number): boolean {
  const { steps } = facts.analysis;
  const steadyUs =
    steps?.medianUs && steps.medianCommands > 0
      ? (steps.medianUs * facts.view.commands.length) / steps.medianCommands
      : runTimeUs(facts);
  return costUs < steadyUs * LEAST_SHARE && isLibraryCall(facts, source);
}

/**
 * A program's own code compiles on one line and makes other objects on others, where a library does it all within
 * one call. A captured call with no line at all had only a library's code on its stack.
 */
function isLibraryCall({ trace: { info, programs, strings } }: Facts, source: string | null): boolean {
  if (info.barriers !== 'modelled') return false;
  return (
    source === null || programs.location.subarray(0, programs.count).some((id) => strings[id] === source)
  );
}
