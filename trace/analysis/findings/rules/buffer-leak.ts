import { plural } from '../../../format/plural.ts';
import { formatBytes } from '../../../format/units.ts';
import { NO_ROW, SyncKind } from '../../../model/kinds.ts';
import type { Trace } from '../../../model/trace.ts';
import { allRows, countUpTo, groupRows, rowsOfKind, rowsWhere } from '../../math/rows.ts';
import { sumOf } from '../../math/statistics.ts';
import { enqueuedUs } from '../../view/command-times.ts';
import { blame, type Facts, type Fault } from '../rule.ts';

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
  for (const row of memory.changes) liveBytes[resource[row]] += deltaBytes[row];
  const kept = rowsWhere(memory.takes, (row) => liveBytes[resource[row]] > 0);
  const sites = groupRows(kept, location, trace.strings.length).filter(
    (rows) => rows.length >= LEAST_GROWTHS,
  );
  if (sites.length === 0) return [];

  const progress = progressOf(trace);
  return sites
    .map((rows) => withoutSetUp(trace, progress, rows))
    .filter((rows) => keepsGrowing(facts, progress, rows))
    .map((rows) => ({ rows, bytes: sumOf(rows, deltaBytes) ?? 0 }))
    .filter(({ rows, bytes }) => bytes >= LEAST_BYTES || rows.length >= MANY)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, LISTED_SITES)
    .map(({ rows, bytes }) => {
      const label = trace.strings[trace.resources.label[resource[rows[rows.length - 1]]]];
      return {
        title: 'Device memory leaks',
        message: `${plural(rows.length, 'buffer')} holding ${formatBytes(bytes)} piled up as the work repeated, and none was freed.`,
        evidence: [
          `They average ${formatBytes(bytes / rows.length)}${label === '' ? '' : `; the last is labelled ${label}`}.`,
          `${formatBytes(memory.summary.liveBytesAtEnd)} is live at the end.`,
        ],
        fix: 'Destroy each buffer (or dispose its tensor) after its last use, or reuse one buffer.',
        costUs: null,
        costBytes: bytes,
        ...blame(trace, 'allocations', rows),
      };
    });
}

/** Tells how far the work had got at any time. */
interface Progress {
  /** Ascending, by row of `trace.commands`. */
  enqueuedUs: Float64Array;
  submitsUs: Float64Array;
  /** By resource: the last command with an edge on it. */
  lastUse: Int32Array;
}

function progressOf(trace: Trace): Progress {
  const { commands, syncs, spans, edges, resources } = trace;
  const timesUs = new Float64Array(commands.count);
  for (let row = 0, latestUs = -Infinity; row < commands.count; row++) {
    const timeUs = enqueuedUs(trace, row);
    if (timeUs > latestUs) latestUs = timeUs;
    timesUs[row] = latestUs;
  }
  const lastUse = new Int32Array(resources.count).fill(NO_ROW);
  for (let edge = 0; edge < edges.count; edge++)
    if (edges.resource[edge] !== NO_ROW) lastUse[edges.resource[edge]] = edges.to[edge];
  const flushes = rowsOfKind(allRows(syncs.count), syncs.kind, SyncKind.flush);
  const submitsUs =
    flushes.length === 0
      ? timesUs
      : Float64Array.from(flushes, (sync) => spans.startUs[syncs.span[sync]]).sort();
  return { enqueuedUs: timesUs, submitsUs, lastUse };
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
  const growthsBetween = (marksUs: Float64Array): number =>
    new Set(rows.map((row) => countUpTo(marksUs, timeUs[row]))).size;
  if (growthsBetween(progress.submitsUs) < LEAST_GROWTHS && growthsBetween(progress.enqueuedUs) < MANY)
    return false;

  const lastGrowth = countUpTo(progress.enqueuedUs, timeUs[rows[rows.length - 1]]);
  const sizeCount = new Set(Array.from(rows, (row) => deltaBytes[row])).size;
  const isRepetitive = sizeCount <= rows.length / LEAST_GROWTHS;
  // A pool fills while a model first runs, and then holds still.
  const growsToTheEnd = countUpTo(view.commands, lastGrowth) >= (view.commands.length * 2) / 3;
  const stepsGrown =
    steps === null
      ? 0
      : new Set(
          rows.map((row) => countUpTo(steps.commandBounds, countUpTo(progress.enqueuedUs, timeUs[row]))),
        ).size;
  if (growsToTheEnd)
    return steps === null
      ? isRepetitive
      : stepsGrown >= Math.min(steps.count, LEAST_GROWTHS) || rows.length >= MANY;
  // It grew in one phase only: a leak if the early buffers were used, and left, before the later ones came.
  const isAbandoned = (row: number): boolean =>
    progress.lastUse[resource[row]] !== NO_ROW && progress.lastUse[resource[row]] < lastGrowth;
  return (
    isRepetitive && rows.length >= 4 * LEAST_GROWTHS && rows.subarray(0, rows.length >> 1).every(isAbandoned)
  );
}
