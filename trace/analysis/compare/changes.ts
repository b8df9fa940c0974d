import type { Analysis } from '../results/analysis.ts';
import type { Change, KernelChange } from '../results/comparison.ts';
import type { KernelStats } from '../results/kernels.ts';

/** How much times move between runs of the same program, which no spread within a run shows. */
const DRIFT_ON_A_GPU = 0.1;
const DRIFT_ON_A_CPU = 0.5;
/** With fewer runs of a kernel there is no spread to judge by, so the drift counts double. */
const ENOUGH_RUNS = 4;
const ENOUGH_RUNS_FOR_A_TAIL = 40;
const STANDARD_ERRORS = 3;
const TIMER_STEP_US = 1;

/** Such work shares its cores with everything else on the machine. */
export function ranOnCpu({ info }: Analysis): boolean {
  return info.adapter?.software === true || info.runtime === 'cpu';
}

export function driftOf(isOnCpu: boolean): number {
  return isOnCpu ? DRIFT_ON_A_CPU : DRIFT_ON_A_GPU;
}

/** `isNoise` is given the smaller and the larger value. */
export function changeOf(
  before: number | null,
  after: number | null,
  prefers: 'less' | 'more' | 'neither',
  isNoise: (low: number, high: number) => boolean = () => false,
): Change {
  const change = { old: before, new: after };
  if (before === null || after === null) return { ...change, verdict: 'unknown' };
  if (before === after) return { ...change, verdict: 'same' };
  if (isNoise(Math.min(before, after), Math.max(before, after))) return { ...change, verdict: 'noise' };
  if (prefers === 'neither') return { ...change, verdict: 'changed' };
  return { ...change, verdict: after < before === (prefers === 'less') ? 'better' : 'worse' };
}

export function timeChange(
  beforeUs: number | null,
  afterUs: number | null,
  drift: number,
  errorUs = 0,
): Change {
  return changeOf(
    beforeUs,
    afterUs,
    'less',
    (low, high) => high - low <= Math.max(low * drift, errorUs, TIMER_STEP_US),
  );
}

export function isWithinNoise({ verdict }: Change): boolean {
  return verdict === 'noise' || verdict === 'same';
}

/** Of a median, for roughly normal times: 1.25 σ / √n, where σ is the interquartile range over 1.35. */
function standardErrorUs({ lowerQuartileUs, upperQuartileUs, timedCount }: KernelStats): number {
  return (0.93 * ((upperQuartileUs ?? 0) - (lowerQuartileUs ?? 0))) / Math.sqrt(Math.max(1, timedCount));
}

const statusByVerdict = {
  better: 'faster',
  worse: 'slower',
  same: 'same',
  noise: 'noise',
  changed: 'unknown',
  unknown: 'unknown',
} as const;

function kernelChange(before: KernelStats, after: KernelStats, isOnCpu: boolean): KernelChange {
  const drift = driftOf(isOnCpu);
  const allowed = Math.min(before.timedCount, after.timedCount) < ENOUGH_RUNS ? drift * 2 : drift;
  const errorUs = STANDARD_ERRORS * Math.hypot(standardErrorUs(before), standardErrorUs(after));
  // Other programs stretch many runs on a CPU, but seldom the quickest.
  const quickHeld =
    isOnCpu && isWithinNoise(timeChange(before.lowerQuartileUs, after.lowerQuartileUs, allowed));
  const medianUs = timeChange(before.medianUs, after.medianUs, allowed, quickHeld ? Infinity : errorUs);
  // One name can cover several sizes, whose largest the median does not see. On a CPU that tail is the scheduler's.
  const hasTailMoved =
    !isOnCpu &&
    Math.min(before.timedCount, after.timedCount) >= ENOUGH_RUNS_FOR_A_TAIL &&
    !isWithinNoise(timeChange(before.p95Us, after.p95Us, allowed * 2, errorUs));
  const isUnchanged = isWithinNoise(medianUs) && !hasTailMoved && before.count === after.count;
  return {
    name: before.name,
    status: statusByVerdict[medianUs.verdict],
    count: changeOf(before.count, after.count, 'neither'),
    medianUs,
    timeUs: timeChange(before.timeUs, after.timeUs, isUnchanged ? Infinity : allowed),
  };
}

function loneKernel(before: KernelStats | null, after: KernelStats | null, name: string): KernelChange {
  return {
    name,
    status: before === null ? 'added' : 'gone',
    count: changeOf(before?.count ?? 0, after?.count ?? 0, 'neither'),
    medianUs: changeOf(before?.medianUs ?? null, after?.medianUs ?? null, 'less'),
    timeUs: changeOf(before === null ? 0 : before.timeUs, after === null ? 0 : after.timeUs, 'less'),
  };
}

export function isRealChange({ status, count }: KernelChange): boolean {
  return status === 'slower' || status === 'faster' || count.verdict === 'changed';
}

export function kernelChanges(before: KernelStats[], after: KernelStats[], isOnCpu: boolean): KernelChange[] {
  const unmatched = new Map(after.map((kernel) => [kernel.name, kernel]));
  const changes = before.map((kernel) => {
    const match = unmatched.get(kernel.name);
    unmatched.delete(kernel.name);
    return match === undefined ? loneKernel(kernel, null, kernel.name) : kernelChange(kernel, match, isOnCpu);
  });
  for (const kernel of unmatched.values()) changes.push(loneKernel(null, kernel, kernel.name));
  const effectUs = ({ timeUs }: KernelChange): number => Math.abs((timeUs.new ?? 0) - (timeUs.old ?? 0));
  return changes.sort(
    (a, b) => Number(isRealChange(b)) - Number(isRealChange(a)) || effectUs(b) - effectUs(a),
  );
}
