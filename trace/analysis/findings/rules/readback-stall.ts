import { plural } from '../../../format/plural.ts';
import { formatCount, formatDuration, formatPercent } from '../../../format/units.ts';
import { NO_ROW } from '../../../model/kinds.ts';
import { quantile } from '../../math/statistics.ts';
import type { Drain } from '../drains.ts';
import { blame, type Facts, type Fault } from '../rule.ts';
import { totalUs } from '../savings.ts';

const LEAST_STALLS = 5;
/**
 * Reading after a few kernels interrupts the work, where reading after many collects its result, as every
 * run of a model must. So the share of the loop that a stall has to cost rises with the kernels between reads.
 */
const SHARE_PER_KERNEL = 0.025;
const AMPLE_SHARE = 0.5;
const FEW_KERNELS = 4;

export function readbackStall(facts: Facts): Fault[] {
  const { trace, view, idle } = facts;
  const stalls = facts.drains.filter(({ readSpan }) => readSpan !== NO_ROW);
  if (stalls.length < LEAST_STALLS) return [];
  const kernelsBetween = Float64Array.from(
    stalls,
    (stall, index) => stall.nextKernel - (stalls[index - 1]?.nextKernel ?? 0),
  );
  const kernelsEach = quantile(kernelsBetween, 0.5) ?? 0;
  // Over many kernels the scheduler's noise is in the idle time as much as in theirs, so neither is cleaned.
  const workUs = kernelsEach <= FEW_KERNELS ? facts.workUs : trace.commands.durationUs;
  const { lostUs, loopUs } =
    idle === null ? { lostUs: null, loopUs: 0 } : timeLost(facts, stalls, idle.idleBeforeUs, workUs);
  const leastShare = Math.min(AMPLE_SHARE, kernelsEach * SHARE_PER_KERNEL);
  if (lostUs === null ? kernelsEach > FEW_KERNELS : lostUs < loopUs * leastShare) return [];

  const waitedUs = stalls.reduce((sum, stall) => sum + stall.waitedUs, 0);
  const evidence = [
    `The host waited ${formatDuration(waitedUs)} in all, typically after ${plural(kernelsEach, 'kernel')} of ${formatCount(view.kernels.length)}.`,
  ];
  if (lostUs !== null)
    evidence.push(`Host and device took turns for ${formatPercent(lostUs / loopUs)} of that loop.`);
  return [
    {
      title: 'Readbacks stall the queue',
      message: `${plural(stalls.length, 'time')}, the host waited for a readback with no more work queued, so the device ran dry.`,
      evidence,
      fix:
        trace.info.runtime === 'cuda'
          ? 'Keep values on the device (no .item() or .cpu() in the loop), or copy them to pinned memory without blocking and read them later.'
          : 'Keep results on the device and read them once, or submit the next work before awaiting the read.',
      costUs: lostUs,
      ...blame(
        trace,
        'spans',
        Int32Array.from(stalls, ({ readSpan }) => readSpan),
      ),
    },
  ];
}

/** Without a stall, the slower of host and device sets the pace. So it costs the lesser of their waits for each other. */
function timeLost(
  facts: Facts,
  stalls: Drain[],
  idleBeforeUs: Float64Array,
  workUs: Float64Array,
): { lostUs: number; loopUs: number } {
  const { kernels, submittedUs } = facts.view;
  const lostUs = new Float64Array(stalls.length);
  const loopUs = new Float64Array(stalls.length);
  stalls.forEach(({ nextKernel, waitedUs }, stall) => {
    const lastKernel = (stalls[stall + 1]?.nextKernel ?? nextKernel + 1) - 1;
    let idleUs = 0;
    for (let row = kernels[nextKernel - 1] + 1; row <= kernels[lastKernel]; row++) {
      // Gaps between the kernels of one submit stay, whatever the host does.
      if (row <= kernels[nextKernel] || submittedUs[row] > submittedUs[row - 1]) idleUs += idleBeforeUs[row];
      loopUs[stall] += idleBeforeUs[row] + (workUs[row] || 0);
    }
    lostUs[stall] = Math.min(idleUs, waitedUs);
  });
  return { lostUs: totalUs(facts, lostUs), loopUs: totalUs(facts, loopUs) };
}
