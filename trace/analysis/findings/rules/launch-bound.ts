import { plural } from '../../../format/plural.ts';
import { formatDuration, formatPercent } from '../../../format/units.ts';
import { rowsWhere } from '../../math/rows.ts';
import { knownValues, medianOf } from '../../math/statistics.ts';
import { blame, type Facts, type Fault, PACED_US } from '../rule.ts';
import { recordingCostUs, totalUs } from '../savings.ts';

const LEAST_KERNELS = 50;
const LEAST_GAPS = 20;
/** Of the time that the device was running or in such a gap. */
const LEAST_STARVED_SHARE = 0.6;

export function launchBound(facts: Facts): Fault[] {
  const { trace, view, idle, analysis } = facts;
  if (idle === null || view.kernels.length < LEAST_KERNELS || trace.info.runtime === 'cpu') return [];
  const { gapsUs, busyUs } = trace.info.adapter?.software
    ? replayUnhindered(facts)
    : { gapsUs: idle.starvedBeforeUs, busyUs: analysis.gpu.busyUs ?? 0 };
  // After a drain the device is idle because the host waited, however fast it launches.
  const followsDrain = new Set(facts.drains.map(({ nextWork }) => view.work[nextWork]));
  const starved = rowsWhere(
    view.kernels,
    (row) => gapsUs[row] > 0 && gapsUs[row] < PACED_US && !followsDrain.has(row),
  );
  if (starved.length < LEAST_GAPS) return [];
  const starvedUs = totalUs(facts, knownValues(starved, gapsUs));
  const share = starvedUs / (starvedUs + busyUs);
  if (share < LEAST_STARVED_SHARE) return [];
  const recordingUs = recordingCostUs(facts, { commands: view.kernels.length, submits: starved.length });
  // Without the profiler the host might well keep up.
  if (recordingUs > starvedUs / 2) return [];

  return [
    {
      title: 'The host cannot keep the device busy',
      message: `The device finished its work and stood waiting for the host's next launch ${plural(starved.length, 'time')}.`,
      evidence: [
        `Those gaps add up to about ${formatDuration(starvedUs)}, ${formatPercent(share)} of the time that it was running or in one.`,
        `A kernel typically runs for ${formatDuration(medianOf(view.kernels, trace.commands.durationUs))}, and a gap lasts ${formatDuration(medianOf(starved, gapsUs))}.`,
      ],
      fix:
        trace.info.runtime === 'cuda'
          ? 'Give each launch more work (a larger batch, fused kernels), or replay the step as a graph. Faster kernels will not help.'
          : 'Give each launch more work (a larger batch, fused kernels), and move other host work out of the loop. Faster kernels will not help.',
      costUs: starvedUs - recordingUs,
      ...blame(trace, 'commands', starved),
    },
  ];
}

/**
 * A busy host keeps a software adapter off its cores, so that the kernels stretch and hide the gaps. This
 * gives the gaps that the same submits would leave if no kernel had waited for one.
 */
function replayUnhindered(facts: Facts): { gapsUs: Float64Array; busyUs: number } {
  const { trace, view, activity } = facts;
  const blocked = activity.compiling.union(activity.waiting);
  const gapsUs = new Float64Array(trace.commands.count);
  let busyUs = 0;
  let freeUs = view.submittedUs[view.kernels[0]];
  for (const row of view.kernels) {
    const submittedUs = view.submittedUs[row];
    const gapUs = submittedUs - freeUs - blocked.within(freeUs, submittedUs);
    // What is left of a gap that a compile caused goes with the compile.
    if (gapUs > activity.compiling.within(freeUs, submittedUs)) gapsUs[row] = gapUs;
    const workUs = facts.workUs[row] || 0;
    freeUs = Math.max(freeUs, submittedUs) + workUs;
    busyUs += workUs;
  }
  return { gapsUs, busyUs };
}
