import { CommandFlag, CommandKind, SpanKind } from '../../model/kinds.ts';
import type { Gathered } from './gathered.ts';
import { Role } from './rows.ts';

/**
 * An OpenCL barrier has a host call but no device span, so it becomes a flag on the command after it. One that
 * no command follows before the next barrier becomes an untimed marker. Returns the work with those markers.
 */
export function withOpenClBarriers(gathered: Gathered, work: number[]): number[] {
  const { held, lanes, barrierCalls, openclNames } = gathered;
  if (barrierCalls.length === 0 || held.role[work[0]] !== Role.openclCommand) return work;
  const calls = barrierCalls.toSorted((a, b) => a.correlation - b.correlation);
  const result: number[] = [];
  let next = 0;
  for (const [index, { correlation, name }] of calls.entries()) {
    while (held.correlation[work[next]] < correlation) result.push(work[next++]);
    let row = work[next];
    if (!(held.correlation[row] < (calls[index + 1]?.correlation ?? Infinity))) {
      const lane = lanes.all[held.lane[result.at(-1) ?? row]];
      row = gathered.hold(lane, name.id, SpanKind.api, NaN, NaN, NaN);
      held.role[row] = Role.openclCommand;
      held.commandKind[row] = CommandKind.marker;
      held.correlation[row] = correlation;
      openclNames.set(name.id, name.text);
      result.push(row);
    }
    held.flags[row] |= CommandFlag.barrier;
  }
  return result.concat(work.slice(next));
}
