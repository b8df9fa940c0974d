import { plural } from '../../../format/plural.ts';
import { formatDuration, formatPercent } from '../../../format/units.ts';
import { medianOf, sumOf } from '../../math/statistics.ts';
import { blame, type Facts, type Fault } from '../rule.ts';

const LEAST_KERNELS = 50;
const LEAST_GAPS = 20;
/** A longer gap is the program doing something else, or keeping to a frame rate. */
const LONGEST_LAUNCH_GAP_US = 5000;
/** Of the time that the device was running or in such a gap. */
const LEAST_STARVED_SHARE = 0.5;

export function launchBound(facts: Facts): Fault[] {
  const { trace, view, idle, analysis } = facts;
  if (idle === null || view.kernels.length < LEAST_KERNELS || trace.info.runtime === 'cpu') return [];
  // After a drain the device is idle because the host waited, however fast it launches.
  const followsDrain = new Set(facts.drains.map(({ nextKernel }) => nextKernel));
  const starved = view.kernels.filter(
    (row, index) =>
      idle.starvedBeforeUs[row] > 0 &&
      idle.starvedBeforeUs[row] < LONGEST_LAUNCH_GAP_US &&
      !followsDrain.has(index),
  );
  const starvedUs = sumOf(starved, idle.starvedBeforeUs) ?? 0;
  const share = starvedUs / (starvedUs + (analysis.gpu.busyUs ?? 0));
  if (starved.length < LEAST_GAPS || share < LEAST_STARVED_SHARE) return [];

  const blamed = blame(trace, 'commands', starved);
  return [
    {
      title: 'The host cannot keep the device busy',
      message: `The device finished its work and stood waiting for the host's next launch ${plural(starved.length, 'time')}.`,
      evidence: [
        `Those gaps add up to ${formatDuration(starvedUs)}, ${formatPercent(share)} of the time that it was running or in one.`,
        `A kernel typically runs for ${formatDuration(medianOf(view.kernels, trace.commands.durationUs))}, and a gap lasts ${formatDuration(medianOf(starved, idle.starvedBeforeUs))}.`,
      ],
      fix:
        trace.info.runtime === 'cuda'
          ? 'Give each launch more work (a larger batch, fused kernels), or replay the step as a graph. Faster kernels will not help.'
          : 'Give each launch more work (a larger batch, fused kernels), and move other host work out of the loop. Faster kernels will not help.',
      costUs: starvedUs,
      ...blamed,
    },
  ];
}
