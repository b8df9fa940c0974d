import { EdgeReason, NO_ROW } from '../../model/kinds.ts';
import type { Queue } from './queue.ts';
import { countBefore } from './rows.ts';

/** Times are written to the nanosecond. */
const SLACK_US = 0.0005;

/**
 * A flow from one command to another is an edge, and one from a host thread to a command is its launch.
 * Returns the held rows of the flow events that this has used. The others stay as instants.
 */
export function linkFlows(queue: Queue): Set<number> {
  const { gathered, work } = queue;
  const { flows, held, lanes } = gathered;
  const used = new Set<number>();
  if (work.length === 0) return used;

  const commandAt = (mark: number): number => {
    const timeUs = flows.timeUs[mark];
    const commands = queue.commandsByLane[held.lane[flows.event[mark]]];
    const started = countBefore(commands, (command) => held.startUs[work[command]] <= timeUs + SLACK_US);
    const row = work[commands[started - 1]];
    if (started > 0 && timeUs <= held.startUs[row] + held.durationUs[row] + SLACK_US)
      return commands[started - 1];
    // An end that no slice encloses belongs to the next.
    return flows.side[mark] > 0 ? (commands[started] ?? NO_ROW) : NO_ROW;
  };

  for (const marks of flows.groups()) {
    for (let step = 1; step < marks.length; step++) {
      const [source, target] = [marks[step - 1], marks[step]];
      const to = flows.side[source] > 0 || flows.side[target] < 0 ? NO_ROW : commandAt(target);
      if (to === NO_ROW) continue;
      const lane = lanes.all[held.lane[flows.event[source]]];
      if (queue.commandsByLane[lane.index].length > 0) {
        if (!queue.addEdge(commandAt(source), to, EdgeReason.explicit)) continue;
      } else if (queue.launches[to] === NO_ROW) {
        queue.launches[to] = gathered.addLaunch(NaN, NO_ROW, lane, flows.timeUs[source]);
      }
      used.add(flows.event[source]).add(flows.event[target]);
    }
  }
  return used;
}
