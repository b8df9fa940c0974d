import { type Change, type Comparison, type FigureChange, isRealChange } from '../../trace/analysis/index.ts';
import { distinctShortNames } from '../../trace/format/distinct-names.ts';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatBytes, formatCount, formatDuration, formatPercent } from '../../trace/format/units.ts';
import type { Block } from './document.ts';
import { findingBlock } from './finding-blocks.ts';

const LISTED_KERNELS = 20;

export const formatters: Record<FigureChange['unit'], (value: number | null) => string> = {
  us: formatDuration,
  bytes: formatBytes,
  count: formatCount,
  fraction: formatPercent,
};

function growthOf({ old, new: current }: Change, isRate = false): string {
  if (old === null || current === null || old === current) return '';
  const sign = current > old ? '+' : '-';
  if (isRate) return sign + formatPercent(Math.abs(current - old)).replace('%', ' points');
  return old === 0 ? '' : sign + formatPercent(Math.abs(current / old - 1));
}

function bothOf(change: Change, format: (value: number | null) => string): string {
  if (change.old === change.new) return format(change.old);
  return change.old === null || change.new === null
    ? format(change.old ?? change.new)
    : `${format(change.old)} → ${format(change.new)}`;
}

function cacheVerdict(hitRate: Change, misses: Change): string {
  if (misses.old === null) return 'added';
  if (misses.new === null) return 'gone';
  return hitRate.verdict === 'same' ? misses.verdict : hitRate.verdict;
}

export function compareDocument(names: string[], comparison: Comparison, breaches: string[]): Block[] {
  const { figures, caches, findings, warnings } = comparison;
  const section = (heading: string, blocks: Block[]): Block[] =>
    blocks.length === 0 ? [] : [{ type: 'heading', text: heading }, ...blocks];
  const paragraph = (text: string): Block => ({ type: 'paragraph', text });
  const figureRows = figures
    .filter((figure) => figure.old !== null || figure.new !== null)
    .map((figure) => [
      figure.label,
      formatters[figure.unit](figure.old),
      formatters[figure.unit](figure.new),
      growthOf(figure, figure.unit === 'fraction'),
      figure.verdict,
    ]);
  const cacheRows = caches.map(({ name, hitRate, misses }) => [
    shortName(name),
    bothOf(hitRate, formatPercent),
    bothOf(misses, formatCount),
    cacheVerdict(hitRate, misses),
  ]);
  const cacheTable: Block = {
    type: 'table',
    header: ['Name', 'Hit rate', 'Misses', 'Verdict'],
    rows: cacheRows,
    firstNumeric: 1,
  };
  return [
    { type: 'title', text: names.join(' → ') },
    ...warnings.map(paragraph),
    { type: 'table', header: ['', 'Old', 'New', 'Change', 'Verdict'], rows: figureRows, firstNumeric: 1 },
    ...section('Kernels', kernelBlocks(comparison)),
    ...section('Caches', caches.length === 0 ? [] : [cacheTable]),
    ...section('New findings', findings.added.map(findingBlock)),
    ...section(
      'Findings gone',
      [...new Set(findings.gone.map(({ title, rule }) => `${title} (${rule})`))].map(paragraph),
    ),
    ...section('Over budget', breaches.map(paragraph)),
  ];
}

function kernelBlocks({ kernels }: Comparison): Block[] {
  const changed = kernels.filter(isRealChange);
  const listed = changed.slice(0, LISTED_KERNELS);
  const names = distinctShortNames(listed.map(({ name }) => name));
  const rows = listed.map(({ status, count, medianUs, timeUs }, index) => [
    names[index],
    ['noise', 'same', 'unknown'].includes(status) ? 'count changed' : status,
    bothOf(count, formatCount),
    bothOf(medianUs, formatDuration),
    growthOf(medianUs),
    bothOf(timeUs, formatDuration),
  ]);
  const notes = [
    changed.length > rows.length
      ? `${plural(changed.length - rows.length, 'more change')}: --json lists them.`
      : '',
    kernels.length > changed.length
      ? `${plural(kernels.length - changed.length, 'kernel')} did not change beyond noise.`
      : '',
  ].filter(Boolean);
  const table: Block = {
    type: 'table',
    header: ['Name', 'Status', 'Count', 'Median', 'Change', 'Total'],
    rows,
    firstNumeric: 2,
  };
  return [...(rows.length > 0 ? [table] : []), ...notes.map((text): Block => ({ type: 'paragraph', text }))];
}
