import { costOf } from '../caches/lookup-tables.ts';
import { quantile } from '../math/statistics.ts';
import type { Facts } from './rule.ts';

/** What recording adds on the host to each of these, as measured in Node on a server core. */
const RECORDING_US = { commands: 4, submits: 5, waits: 10 };
type Calls = Partial<typeof RECORDING_US>;

/** The host time that went into recording so many calls. The program would not spend it, so no fix saves it. */
export function recordingCostUs({ trace }: Facts, calls: Calls): number {
  if (trace.info.format !== 'queuescope' || trace.info.timing === null) return 0;
  const { commands = 0, submits = 0, waits = 0 } = calls;
  const timedCommands = trace.info.timing === 'kernel' ? commands : 0;
  return timedCommands * RECORDING_US.commands + submits * RECORDING_US.submits + waits * RECORDING_US.waits;
}

/** A stretch of host time without the cost of recording its calls. That cost is modelled, so it never takes it all. */
export function withoutRecordingUs(facts: Facts, hostUs: number, calls: Calls): number {
  return Math.max(hostUs / 4, hostUs - recordingCostUs(facts, calls));
}

/** Host time is saved only as far as the device was not busy anyway. */
export function hostSavingUs({ analysis: { time, gpu } }: Facts, hostUs: number | null): number | null {
  return hostUs === null || time === null
    ? hostUs
    : Math.max(0, Math.min(hostUs, time.wallUs - (gpu.busyUs ?? 0)));
}

/**
 * The total of many like times. A software adapter shares its cores with the host, so a few of them hold a
 * whole time slice of some other thread. There, each counts as no more and no less than the quartiles.
 */
export function totalUs({ trace }: Facts, timesUs: Float64Array): number {
  const [lowUs, highUs] = trace.info.adapter?.software
    ? [0.25, 0.75].map((fraction) => quantile(timesUs.slice(), fraction))
    : [];
  // A page's clock is so coarse that most short times read 0, and only their sum means anything.
  if (!lowUs || !highUs) return timesUs.reduce((sum, us) => sum + us, 0);
  return timesUs.reduce((sum, us) => sum + Math.min(highUs, Math.max(lowUs, us)), 0);
}

/**
 * What dropping these compiles would save: their share of the time in which the device waited for any.
 * Their own times can overlap each other, and a page does not learn them at all.
 */
export function compileSavingUs(
  { trace, analysis: { time, caches } }: Facts,
  misses: Int32Array,
): number | null {
  const costUs = costOf(trace, misses);
  if (!time?.compilesUs) return costUs;
  const compilers = caches.filter(({ holds }) => holds === 'pipelines' || holds === 'shaders');
  if (costUs === null)
    return (time.compilesUs * misses.length) / compilers.reduce((sum, cache) => sum + cache.misses, 0);
  const allUs = compilers.reduce((sum, cache) => sum + (cache.missCostUs ?? 0), 0);
  return allUs > time.compilesUs ? (costUs * time.compilesUs) / allUs : costUs;
}
