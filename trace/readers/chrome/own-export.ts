import { CommandFlag, CommandKind, EdgeReason, kindNames } from '../../model/kinds.ts';
import { NumberMap } from '../number-map.ts';
import type { Queue } from './queue.ts';

const kinds: unknown[] = kindNames(CommandKind);
const reasons: unknown[] = kindNames(EdgeReason);

/** Takes back what our Chrome export could only put into arguments. */
export function linkOwnExport(queue: Queue): void {
  const { held, args } = queue.gathered;
  const commandsByStamp = new NumberMap();
  for (const [command, row] of queue.work.entries()) {
    const { stamp, command: kind, barrier, timesWholePass, unmeasured, deps } = args[row] ?? {};
    if (kinds.includes(kind)) held.commandKind[row] = kinds.indexOf(kind);
    if (barrier === true) held.flags[row] |= CommandFlag.barrier;
    if (timesWholePass === true) held.flags[row] |= CommandFlag.timesWholePass;
    if (unmeasured !== undefined) held.startUs[row] = NaN;
    if (unmeasured === 'start and duration') held.durationUs[row] = NaN;
    for (const [source, reason] of Object.entries(Object(deps) as object)) {
      queue.addEdge(
        commandsByStamp.get(Number(source)),
        command,
        reasons.includes(reason) ? reasons.indexOf(reason) : EdgeReason.explicit,
      );
    }
    if (typeof stamp === 'number') commandsByStamp.set(stamp, command);
  }
}
