import { plural } from '../../../format/plural.ts';
import { formatDuration, formatPercent } from '../../../format/units.ts';
import { NO_ROW } from '../../../model/kinds.ts';
import { quantile } from '../../math/statistics.ts';
import type { Drain } from '../drains.ts';
import { blame, type Facts, type Fault } from '../rule.ts';
import { totalUs, withoutRecordingUs } from '../savings.ts';

const LEAST_STALLS = 5;
/** A longer stall is mostly the host's own work, which could overlap the device's, and not a round trip. */
const LONG_STALL_US = 1000;
const FEW_COMMANDS = 3;

const fixes = {
  cuda: 'Keep values on the device (no .item() or .cpu() in the loop), or copy them to pinned memory without blocking and read them later.',
  // A buffer that is mapped, or about to be, cannot be in a submit.
  captured:
    'Keep results on the device and read them once, or submit the next work before awaiting the read, with two or more staging buffers in turn.',
  other:
    'Keep results on the device and read them once, or enqueue the next work before waiting for the read.',
};

export function readbackStall(facts: Facts): Fault[] {
  const { trace, view, idle } = facts;
  const stalls = facts.drains.filter(({ readSpan }) => readSpan !== NO_ROW);
  if (stalls.length < LEAST_STALLS) return [];
  const workBetween = Float64Array.from(
    stalls,
    (stall, index) => stall.nextWork - (stalls[index - 1]?.nextWork ?? 0),
  );
  const workEach = quantile(workBetween, 0.5) ?? 0;
  // Over many commands the scheduler's noise is in the idle time as much as in theirs, so neither is cleaned.
  const workUs = workEach <= FEW_COMMANDS ? facts.workUs : trace.commands.durationUs;
  const lost = idle && timeLost(facts, stalls, idle.idleBeforeUs, workUs);
  if (lost === null ? workEach > FEW_COMMANDS : lost.share < leastShare(workEach, lost.shortUs)) return [];

  const waitedUs = stalls.reduce((sum, stall) => sum + stall.waitedUs, 0);
  const between =
    view.work.length === view.kernels.length
      ? plural(workEach, 'kernel')
      : plural(workEach, 'kernel or render pass', 'kernels or render passes');
  const evidence = [`The host waited ${formatDuration(waitedUs)} in all, typically after ${between}.`];
  if (lost !== null)
    evidence.push(`Taking turns cost host and device ${formatPercent(lost.share)} of that loop.`);
  const { runtime, barriers } = trace.info;
  return [
    {
      title: 'Readbacks stall the queue',
      message: `${plural(stalls.length, 'time')}, the host waited for a readback with no more work queued, so the device ran dry.`,
      evidence,
      fix: fixes[runtime === 'cuda' ? 'cuda' : barriers === 'modelled' ? 'captured' : 'other'],
      costUs: lost && lost.savingUs,
      ...blame(
        trace,
        'spans',
        Int32Array.from(stalls, ({ readSpan }) => readSpan),
      ),
    },
  ];
}

/**
 * Reading after a few commands interrupts the work, where reading after many collects its result, as every run
 * of a model must. So the share of the loop that a stall has to cost rises with the commands between reads. Taking
 * turns can never cost more than half.
 */
function leastShare(commands: number, stallUs: number): number {
  const forRoundTrips = Math.min(0.4, 0.025 + (commands - 1) * 0.06);
  return stallUs < LONG_STALL_US ? forRoundTrips : Math.min(forRoundTrips, Math.max(0.15, commands * 0.02));
}

/** Without a stall, the slower of host and device sets the pace. So it costs the lesser of their waits for each other. */
function timeLost(
  facts: Facts,
  stalls: Drain[],
  idleBeforeUs: Float64Array,
  workUs: Float64Array,
): { share: number; shortUs: number; savingUs: number } {
  const { trace, view } = facts;
  const { work, submittedUs } = view;
  const lostUs = new Float64Array(stalls.length);
  const loopUs = new Float64Array(stalls.length);
  stalls.forEach(({ nextWork, waitedUs }, stall) => {
    const lastWork = (stalls[stall + 1]?.nextWork ?? nextWork + 1) - 1;
    const calls = { commands: 0, submits: 1, waits: 1 };
    let idleUs = 0;
    let runningUs = 0;
    for (let row = work[nextWork - 1] + 1; row <= work[lastWork]; row++) {
      // Gaps between the commands of one submit stay, whatever the host does.
      if (row <= work[nextWork] || submittedUs[row] > submittedUs[row - 1]) idleUs += idleBeforeUs[row];
      else runningUs += idleBeforeUs[row];
      runningUs += workUs[row] || 0;
      if (submittedUs[row] <= submittedUs[work[nextWork]]) calls.commands++;
    }
    idleUs = withoutRecordingUs(facts, idleUs, calls);
    lostUs[stall] = Math.min(idleUs, waitedUs);
    loopUs[stall] = idleUs + runningUs;
  });
  const savingUs = totalUs(facts, lostUs);
  const shortUs = quantile(lostUs, 0.25) ?? 0;
  // On a busy machine, only a software adapter's quickest rounds show the program.
  const share = trace.info.adapter?.software
    ? shortUs / (quantile(loopUs, 0.25) ?? 0)
    : savingUs / totalUs(facts, loopUs);
  return { share: share || 0, shortUs, savingUs };
}
