import { type Analysis, type CacheStats, idleCauseLabels } from '../../trace/analysis/index.ts';
import { distinctShortNames } from '../../trace/format/distinct-names.ts';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';
import { isComplete, type Trace } from '../../trace/model/trace.ts';
import type { Block } from './document.ts';
import { displaySource, findingBlock } from './finding-blocks.ts';
import { summaryRows } from './report-summary.ts';

const LISTED_NOTES = 5;
const LISTED_GAPS = 3;

/** The answer comes first: what to change, then the figures behind it. */
export function reportDocument(trace: Trace, analysis: Analysis, kernelCount: number): Block[] {
  const { findings } = analysis;
  return [
    { type: 'title', text: titleOf(trace, analysis) },
    ...warningBlocks(trace),
    { type: 'table', rows: summaryRows(analysis) },
    { type: 'heading', text: 'Findings' },
    ...(findings.length > 0 ? findings.map(findingBlock) : [{ type: 'paragraph', text: 'None.' } as const]),
    ...timeBlocks(analysis),
    ...idleBlocks(trace, analysis),
    ...kernelBlocks(analysis, kernelCount),
    ...cacheBlocks(analysis),
    ...noteBlocks(
      'Errors in the program',
      trace.errors.map(({ message, location }) => (location === null ? message : `${location}: ${message}`)),
    ),
    ...noteBlocks(
      'Not read',
      trace.problems.map(({ line, message }) => (line === null ? message : `Line ${line}: ${message}`)),
    ),
    ...noteBlocks(
      'Not in this log',
      trace.lacks.map(({ message }) => message),
    ),
  ];
}

function titleOf({ info }: Trace, { scope }: Analysis): string {
  const adapter = info.adapter && `${info.adapter.name}${info.adapter.software ? ' (software adapter)' : ''}`;
  const part =
    scope?.axis === 'time'
      ? `${formatDuration(scope.start)} to ${formatDuration(scope.end)}`
      : scope && `commands ${formatCount(scope.start + 1)} to ${formatCount(scope.end)}`;
  return [info.title, info.producer || info.format, adapter, part].filter(Boolean).join(' · ');
}

function warningBlocks(trace: Trace): Block[] {
  if (isComplete(trace)) return [];
  return [{ type: 'paragraph', text: 'This file was cut short. The figures cover what could be read.' }];
}

function timeBlocks({ time }: Analysis): Block[] {
  if (time === null) return [];
  const { wallUs, kernelsUs, transfersUs, compilesUs, hostUs, waitingUs } = time;
  const parts = {
    Kernels: kernelsUs,
    Transfers: transfersUs,
    Compiles: compilesUs,
    'Host and other': hostUs,
    Waiting: waitingUs,
  };
  const rows = Object.entries(parts).map(([name, us]) =>
    us === null ? [name, 'unknown', ''] : [name, formatDuration(us), formatPercent(us / wallUs)],
  );
  return [
    { type: 'heading', text: `Where ${formatDuration(wallUs)} went` },
    { type: 'table', rows, firstNumeric: 1 },
  ];
}

function idleBlocks({ spans, strings }: Trace, { idle, gpu }: Analysis): Block[] {
  if (idle === null || idle.byCause.length === 0) return [];
  const causes = idle.byCause.map(({ cause, timeUs }) => [
    idleCauseLabels[cause],
    formatDuration(timeUs),
    formatPercent(timeUs / (gpu.idleUs ?? timeUs)),
  ]);
  const gaps = idle.longest.slice(0, LISTED_GAPS).map(({ startUs, durationUs, cause, culprit }) => {
    const names =
      culprit === null
        ? []
        : [shortName(strings[spans.name[culprit.row]]), displaySource(strings[spans.location[culprit.row]])];
    return [
      `${formatDuration(durationUs)} at ${formatDuration(startUs)}`,
      [idleCauseLabels[cause], ...names].filter(Boolean).join(', '),
    ];
  });
  return [
    { type: 'heading', text: `Why the device idled for ${formatDuration(gpu.idleUs)}` },
    { type: 'table', rows: causes, firstNumeric: 1 },
    { type: 'table', header: ['Longest gaps', 'Cause'], rows: gaps },
  ];
}

function kernelBlocks({ kernels: { byName, timeUs } }: Analysis, kernelCount: number): Block[] {
  if (byName.length === 0) return [];
  const header = ['Name', 'Count', 'Total', 'Share', 'Median', 'p95'].slice(
    0,
    byName[0].timeUs === null ? 2 : undefined,
  );
  const listed = byName.slice(0, kernelCount);
  const names = distinctShortNames(listed.map(({ name }) => name));
  const rows = listed.map((kernel, index) =>
    [
      names[index],
      formatCount(kernel.count),
      formatDuration(kernel.timeUs),
      formatPercent(kernel.timeUs === null || !timeUs ? null : kernel.timeUs / timeUs),
      formatDuration(kernel.medianUs),
      formatDuration(kernel.p95Us),
    ].slice(0, header.length),
  );
  const heading =
    rows.length < byName.length ? `Kernels (top ${rows.length} of ${formatCount(byName.length)})` : 'Kernels';
  return [
    { type: 'heading', text: heading },
    { type: 'table', header, rows, firstNumeric: 1 },
  ];
}

function cacheBlocks({ caches }: Analysis): Block[] {
  if (caches.length === 0) return [];
  const header = ['Name', 'Hits', 'Misses', 'Cold', 'Hit rate', 'Miss time', 'Capacity', '99% of hits at'];
  const rows = caches.map((cache) => [
    shortName(cache.name),
    ...[cache.hits, cache.misses, cache.coldMisses].map(formatCount),
    formatPercent(cache.hitRate),
    formatDuration(cache.missCostUs),
    capacityOf(cache),
    cache.capacityFor99 === null
      ? ''
      : `${formatCount(cache.capacityFor99)}${cache.whatIf === 'estimate' && cache.policy !== 'none' ? ' (estimate)' : ''}`,
  ]);
  return [
    { type: 'heading', text: 'Caches' },
    { type: 'table', header, rows, firstNumeric: 1 },
  ];
}

function capacityOf({ policy, capacity, inferredCapacity }: CacheStats): string {
  if (policy === 'none') return 'no cache';
  if (capacity === 'unbounded') return capacity;
  if (inferredCapacity === null) return formatCount(capacity);
  const { least, most } = inferredCapacity;
  return `${least === most ? '' : '≥ '}${formatCount(least)} (inferred)`;
}

function noteBlocks(heading: string, notes: string[]): Block[] {
  if (notes.length === 0) return [];
  const listed = notes.slice(0, LISTED_NOTES);
  if (listed.length < notes.length)
    listed.push(`${plural(notes.length - listed.length, 'other')}: --json lists them.`);
  return [{ type: 'heading', text: heading }, ...listed.map((text): Block => ({ type: 'paragraph', text }))];
}
