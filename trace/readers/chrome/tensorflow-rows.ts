import { CommandKind } from '../../model/kinds.ts';
import type { Gathered } from './gathered.ts';
import type { Lane, Process } from './lanes.ts';
import { Role } from './rows.ts';

/** The GPU whose own work the row of a TensorFlow 1 timeline lists. Undefined for a row of operators. */
export function gpuOf({ process }: Lane): string | undefined {
  return /(gpu:\d+)\/(?:stream|memcpy)/i.exec(process.name)?.[1];
}

/** The row repeats the kernels, or the copies, of all streams. */
export function isSummary({ process }: Lane): boolean {
  return /\/(?:stream[:#]all|memcpy)\b/.test(process.name);
}

export function isHostTracer({ process }: Lane): boolean {
  return process.name.startsWith('/host:');
}

/**
 * A stream is a process, whose work is spread over several rows wherever one operation touches the next.
 * A copy that an operator made bears the operator's name, and only its twin under "memcpy" shows what it is.
 */
export function tidyTensorflowStreams({ held, lanes, categories }: Gathered): void {
  if (!categories.has('Op')) return;
  const firstLanes = new Map<Process, Lane>();
  for (const lane of lanes.all) {
    if (gpuOf(lane) !== undefined && !firstLanes.has(lane.process)) firstLanes.set(lane.process, lane);
  }
  const processOf = (row: number): Process => lanes.all[held.lane[row]].process;
  const rows = held
    .all()
    .filter((row) => held.role[row] === Role.tensorflowOp && firstLanes.has(processOf(row)));
  const identityOf = (row: number): string =>
    `${held.name[row]} ${held.startUs[row]} ${held.durationUs[row]}`;
  const copies = new Set(rows.filter((row) => processOf(row).name.includes('/memcpy')).map(identityOf));
  for (const row of rows) {
    held.lane[row] = firstLanes.get(processOf(row))!.index;
    if (held.commandKind[row] === CommandKind.kernel && copies.has(identityOf(row))) {
      held.commandKind[row] = CommandKind.copy;
    }
  }
}
