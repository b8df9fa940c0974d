import { plural } from '../../../format/plural.ts';
import { formatBytes } from '../../../format/units.ts';
import { NO_ROW } from '../../../model/kinds.ts';
import type { Trace } from '../../../model/trace.ts';
import { countUpTo, groupRows, rowsWhere } from '../../math/rows.ts';
import { sumOf } from '../../math/statistics.ts';
import { type Progress, progressOf } from '../progress.ts';
import { allocatedNoun, blame, type Facts, type Fault } from '../rule.ts';

/** Memory that is taken in one go, however much, is set-up. A leak grows between submits. */
const LEAST_GROWTHS = 6;
/** So many buffers leak even if they are tiny, or taken between the commands of one submit. */
const MANY = 100;
const LEAST_BYTES = 16 * 1024;
const LISTED_SITES = 3;

export function bufferLeak(facts: Facts): Fault[] {
  const { trace, memory } = facts;
  const { resource, deltaBytes, location } = trace.allocations;
  const liveBytes = new Float64Array(trace.resources.count);
  for (let row = 0; row < trace.allocations.count; row++) liveBytes[resource[row]] += deltaBytes[row];
  const sites = groupRows(memory.takes, location, trace.strings.length).flatMap((takes) => {
    const kept = rowsWhere(takes, (row) => liveBytes[resource[row]] > 0);
    return kept.length < LEAST_GROWTHS || isRotating(takes, kept) ? [] : [kept];
  });
  if (sites.length === 0) return [];

  const progress = progressOf(trace);
  const isCaptured = trace.info.barriers === 'modelled';
  return sites
    .map((rows) => withoutSetUp(trace, progress, rows))
    .filter((rows) => keepsGrowing(facts, progress, rows))
    .map((rows) => ({ rows, bytes: sumOf(rows, deltaBytes) ?? 0 }))
    .filter(({ rows, bytes }) => bytes >= LEAST_BYTES || rows.length >= MANY)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, LISTED_SITES)
    .map(({ rows, bytes }) => {
      const label = trace.strings[trace.resources.label[resource[rows[rows.length - 1]]]];
      const noun = allocatedNoun(trace, rows);
      return {
        title: 'Device memory leaks',
        message: `${plural(rows.length, noun)} holding ${formatBytes(bytes)} piled up as the work repeated, and none was freed.`,
        evidence: [
          `They average ${formatBytes(bytes / rows.length)}${label === '' ? '' : `; the last is labelled ${label}`}.`,
          `${formatBytes(memory.summary.liveBytesAtEnd)} is live at the end.`,
          ...(isCaptured
            ? ['Without destroy(), that is left to the garbage collector, at no set time.']
            : []),
        ],
        fix:
          trace.info.barriers === 'engine'
            ? 'Release each buffer after its last use, or reuse one.'
            : `Destroy each ${noun}${noun === 'buffer' ? ' (or dispose its tensor)' : ''} after its last use, or reuse one.`,
        costUs: null,
        costBytes: bytes,
        ...blame(trace, 'allocations', rows),
      };
    });
}

/** A ring or a bounded cache frees as much as it takes, so what it holds at any time is its newest. */
function isRotating(takes: Int32Array, kept: Int32Array): boolean {
  return countUpTo(takes, kept[(kept.length - 1) >> 1]) > (takes.length * 2) / 3;
}

/** One helper often makes every buffer. What it made before the first submit counts only if its size recurs. */
function withoutSetUp(
  { allocations: { timeUs, deltaBytes } }: Trace,
  { submitsUs }: Progress,
  rows: Int32Array,
): Int32Array {
  const laterSizes = new Set<number>();
  for (const row of rows) if (timeUs[row] > submitsUs[0]) laterSizes.add(deltaBytes[row]);
  return rowsWhere(rows, (row) => laterSizes.has(deltaBytes[row]));
}

function keepsGrowing(
  { trace, view, analysis: { steps } }: Facts,
  progress: Progress,
  rows: Int32Array,
): boolean {
  const { timeUs, deltaBytes, resource } = trace.allocations;
  const distinct = (valueOf: (row: number) => number): number => new Set(Array.from(rows, valueOf)).size;
  const commandsBefore = (row: number): number => countUpTo(progress.enqueuedUs, timeUs[row]);
  const submitsGrown = distinct((row) => countUpTo(progress.submitsUs, timeUs[row]));
  if (submitsGrown < LEAST_GROWTHS && distinct(commandsBefore) < MANY) return false;

  const lastGrowth = commandsBefore(rows[rows.length - 1]);
  const isRepetitive = distinct((row) => deltaBytes[row]) <= rows.length / LEAST_GROWTHS;
  if (countUpTo(view.commands, lastGrowth) < (view.commands.length * 2) / 3) {
    // It stopped growing, as a pool does once a model has run. But a pool's buffers stay in use.
    const lastUses = rows.subarray(0, rows.length >> 1).map((row) => progress.lastUse[resource[row]]);
    const isAbandoned = lastUses.every((command) => command !== NO_ROW && command < lastGrowth);
    return isAbandoned && isRepetitive && rows.length >= 4 * LEAST_GROWTHS;
  }
  if (steps === null) return isRepetitive;
  const stepsGrown = distinct((row) => countUpTo(steps.commandBounds, commandsBefore(row)));
  return stepsGrown >= Math.min(steps.count, LEAST_GROWTHS) || (isRepetitive && rows.length >= MANY);
}
