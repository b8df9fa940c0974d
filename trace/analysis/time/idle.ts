import { CommandFlag, NO_ROW } from '../../model/kinds.ts';
import type { Idle, IdleCause, IdleGap } from '../results/time.ts';
import type { TraceView } from '../view/trace-view.ts';
import type { Activity } from './activity.ts';
import { nameCulprits } from './idle-culprits.ts';

const LISTED_GAPS = 20;
/** A command submitted less than this before the device came free was still on its way. */
export const LAUNCH_LATENCY_US = 20;
const causes: IdleCause[] = ['compile', 'sync', 'host', 'launch', 'barrier', 'unknown'];
const [COMPILE, SYNC, HOST, LAUNCH, BARRIER, UNKNOWN] = [0, 1, 2, 3, 4, 5];

export interface IdleAnalysis {
  summary: Idle;
  /** By row of `trace.commands`: the idle time right before it, without that spent compiling. */
  idleBeforeUs: Float64Array;
  /** The part of that in which the host was neither compiling nor waiting, and was still to launch it. 0 in a gap that a compile caused. */
  starvedBeforeUs: Float64Array;
}

/** Each gap is cut where the command that ends it was submitted. The host is to blame before, the driver after. */
export function idleOf(view: TraceView, activity: Activity): IdleAnalysis | null {
  const { device, compiling, waiting } = activity;
  if (device.count === 0) return null;
  const { commands } = view.trace;
  const firstCommands = firstCommandOfEachInterval(view, activity);
  const blocked = compiling.union(waiting);
  const idleBeforeUs = new Float64Array(commands.count);
  const starvedBeforeUs = new Float64Array(commands.count);
  const totalsUs = new Float64Array(causes.length);
  const gapCounts = new Float64Array(causes.length);
  const longest: IdleGap[] = [];

  for (let interval = 1; interval < device.count; interval++) {
    const startUs = device.endsUs[interval - 1];
    const endUs = device.startsUs[interval];
    const row = firstCommands[interval];
    const submittedUs = row === NO_ROW ? NaN : view.submittedUs[row];
    const cutUs = Number.isNaN(submittedUs) ? endUs : Math.min(endUs, Math.max(startUs, submittedUs));
    const blockedUs = blocked.within(startUs, cutUs);
    const compileBeforeUs = blockedUs > 0 ? compiling.within(startUs, cutUs) : 0;
    const compileAfterUs = compiling.within(cutUs, endUs);
    const isBehindBarrier = submittedUs < startUs && (commands.flags[row] & CommandFlag.barrier) !== 0;

    const compileUs = compileBeforeUs + compileAfterUs;
    const syncUs = blockedUs - compileBeforeUs;
    const beforeUs = cutUs - startUs - blockedUs;
    const afterUs = endUs - cutUs - compileAfterUs;
    const causeBefore = Number.isNaN(submittedUs) ? UNKNOWN : HOST;
    const causeAfter = isBehindBarrier ? BARRIER : LAUNCH;
    totalsUs[COMPILE] += compileUs;
    totalsUs[SYNC] += syncUs;
    totalsUs[causeBefore] += beforeUs;
    totalsUs[causeAfter] += afterUs;
    const mostUs = Math.max(compileUs, syncUs, beforeUs, afterUs);
    const main =
      mostUs === compileUs
        ? COMPILE
        : mostUs === syncUs
          ? SYNC
          : mostUs === beforeUs
            ? causeBefore
            : causeAfter;
    gapCounts[main]++;
    if (row === NO_ROW) continue;
    const durationUs = endUs - startUs;
    idleBeforeUs[row] = durationUs - compileUs;
    if (main !== COMPILE && submittedUs > startUs - LAUNCH_LATENCY_US)
      starvedBeforeUs[row] = beforeUs + (isBehindBarrier ? 0 : afterUs);
    if (longest.length === LISTED_GAPS && durationUs <= longest[LISTED_GAPS - 1].durationUs) continue;
    keepIfLong(longest, { startUs, durationUs, cause: causes[main], nextCommand: row, culprit: null });
  }

  nameCulprits(view, device, longest);
  const byCause = causes
    .map((cause, index) => ({ cause, timeUs: totalsUs[index], gaps: gapCounts[index] }))
    .filter(({ timeUs }) => timeUs > 1e-6)
    .sort((a, b) => b.timeUs - a.timeUs);
  return { summary: { byCause, longest }, idleBeforeUs, starvedBeforeUs };
}

function keepIfLong(longest: IdleGap[], gap: IdleGap): void {
  longest.splice(longest.findLastIndex(({ durationUs }) => durationUs >= gap.durationUs) + 1, 0, gap);
  if (longest.length > LISTED_GAPS) longest.pop();
}

function firstCommandOfEachInterval({ trace, commands }: TraceView, { device }: Activity): Int32Array {
  const { startUs } = trace.commands;
  const firstCommands = new Int32Array(device.count).fill(NO_ROW);
  for (let index = 0; index < commands.length; index++) {
    const row = commands[index];
    if (Number.isNaN(startUs[row])) continue;
    const interval = device.indexAt(startUs[row]);
    const opensIt = interval >= 0 && device.startsUs[interval] === startUs[row];
    if (opensIt && firstCommands[interval] === NO_ROW) firstCommands[interval] = row;
  }
  return firstCommands;
}
