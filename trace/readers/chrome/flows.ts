import { EdgeReason, NO_ROW, TrackKind } from '../../model/kinds.ts';
import { SLACK_US } from '../../store/flow-spans.ts';
import type { Gathered } from './gathered.ts';
import type { Lane } from './lanes.ts';
import type { Queue } from './queue.ts';
import { countBefore, Role, Side } from './rows.ts';

/**
 * A flow from one command to another is an edge, one from a host thread to a command is its launch, and one
 * between spans is an arrow. The events of any other stay as instants. Call after the spans are written.
 */
export function linkFlows(queue: Queue): void {
  const { gathered } = queue;
  const { flows, held, output } = gathered;
  for (const marks of flows.groups()) {
    for (let step = 1; step < marks.length; step++) {
      const [source, target] = [marks[step - 1], marks[step]];
      if (flows.side[source] >= Side.end || flows.side[target] === Side.begin) continue;
      if (linkToCommand(queue, source, target) || linkSpans(gathered, source, target)) {
        held.role[flows.event[source]] = held.role[flows.event[target]] = Role.done;
      }
      output.flushIfFull();
    }
  }
  for (const row of flows.event.subarray(0, flows.count)) {
    if (held.role[row] === Role.flowStep) gathered.release(row);
    output.flushIfFull();
  }
}

function linkToCommand(queue: Queue, source: number, target: number): boolean {
  const { gathered } = queue;
  const to = commandAt(queue, target);
  if (to === NO_ROW) return false;
  const lane = laneOf(gathered, source);
  if (queue.commandsByLane[lane.index].length > 0) {
    return queue.addEdge(commandAt(queue, source), to, EdgeReason.explicit);
  }
  if (queue.launches[to] === NO_ROW) {
    queue.launches[to] = gathered.addLaunch(NaN, NO_ROW, lane, gathered.flows.timeUs[source]);
  }
  return true;
}

function linkSpans(gathered: Gathered, source: number, target: number): boolean {
  const { name, timeUs, side } = gathered.flows;
  const fromTrack = laneOf(gathered, source).tracks[TrackKind.thread];
  const toTrack = laneOf(gathered, target).tracks[TrackKind.thread];
  if (fromTrack === NO_ROW || toTrack === NO_ROW) return false;
  gathered.output.writer.flows.append({
    name: name[source],
    fromTrack,
    fromUs: timeUs[source],
    toTrack,
    toUs: timeUs[target],
    toNext: Number(side[target] === Side.endBeforeSpan),
  });
  return true;
}

function commandAt({ gathered, work, commandsByLane }: Queue, mark: number): number {
  const { flows, held } = gathered;
  const timeUs = flows.timeUs[mark];
  const commands = commandsByLane[laneOf(gathered, mark).index];
  const started = countBefore(commands, (command) => held.startUs[work[command]] <= timeUs + SLACK_US);
  const row = work[commands[started - 1]];
  if (started > 0 && timeUs <= held.startUs[row] + held.durationUs[row] + SLACK_US)
    return commands[started - 1];
  // An end that no command encloses belongs to the next.
  return flows.side[mark] >= Side.end ? (commands[started] ?? NO_ROW) : NO_ROW;
}

function laneOf({ lanes, held, flows }: Gathered, mark: number): Lane {
  return lanes.all[held.lane[flows.event[mark]]];
}
