import { ArrowRight } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { RunState } from '../../main/protocol/types.ts';
import {
  type Change,
  compare,
  type Comparison,
  type FigureChange,
  type Finding,
  type KernelChange,
} from '../../trace/analysis/index.ts';
import { formatPercent } from '../../trace/format/units.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { perform } from '../actions/commands.ts';
import { findingKey, showFinding } from '../actions/findings.ts';
import { showKernel } from '../actions/kernels.ts';
import { DataTable } from '../components/data-table.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { KernelName } from '../components/kernel-name.tsx';
import { Notice } from '../components/notice.tsx';
import { type Column, type Unit, units } from '../components/table-model.ts';
import { isLive, type LoadedRun, useAnalysis, useRuns, useSession } from '../state/index.ts';
import { findingColumns } from './finding-columns.tsx';
import { nameColumn } from './name-column.ts';

const tones: Record<string, string> = {
  better: 'good',
  faster: 'good',
  worse: 'danger',
  slower: 'danger',
  new: 'danger',
  changed: 'accent',
  added: 'accent',
  gone: 'accent',
};

function verdictColumn<Row>(value: (row: Row) => string): Column<Row> {
  return {
    title: 'Verdict',
    widthPx: 76,
    value,
    cell: (row) => (
      <span className={value(row) in tones ? `badge ${tones[value(row)]}` : 'muted'}>{value(row)}</span>
    ),
  };
}

function changeColumns<Row>(
  changeOf: (row: Row) => Change,
  unitOf: (row: Row) => Unit,
  unit: Unit,
): Column<Row>[] {
  const side = (title: string, key: 'old' | 'new'): Column<Row> => ({
    title,
    unit,
    widthPx: 72,
    value: (row) => changeOf(row)[key],
    cell: (row) => units[unitOf(row)].format(changeOf(row)[key]),
  });
  const ratioOf = (row: Row): number | null => {
    const { old, new: now } = changeOf(row);
    if (old === null || now === null) return null;
    return old === now ? 0 : old === 0 ? null : now / old - 1;
  };
  const cell = (row: Row): string => `${ratioOf(row)! > 0 ? '+' : ''}${formatPercent(ratioOf(row))}`;
  return [
    side('Before', 'old'),
    side('After', 'new'),
    { title: 'Change', unit: 'fraction', widthPx: 76, value: ratioOf, cell, blank: '' },
  ];
}

const figureColumns: Column<FigureChange>[] = [
  { title: 'Figure', value: ({ label, unit }) => label + units[unit].suffix, cell: ({ label }) => label },
  ...changeColumns<FigureChange>(
    (figure) => figure,
    ({ unit }) => unit,
    'count',
  ),
  verdictColumn(({ verdict }) => verdict),
];

const kernelColumns: Column<KernelChange>[] = [
  nameColumn(
    'Kernel',
    ({ name }) => name,
    ({ name }) => <KernelName name={name} />,
  ),
  {
    title: 'Runs',
    widthPx: 92,
    value: ({ count }) =>
      count.old === count.new ? `${count.new}` : `${count.old ?? 0} → ${count.new ?? 0}`,
  },
  ...changeColumns<KernelChange>(
    ({ medianUs }) => medianUs,
    () => 'us',
    'us',
  ).map((column) => ({ ...column, blank: '–' })),
  verdictColumn(({ status }) => status),
];

type CacheChange = Comparison['caches'][number];

const cacheColumns: Column<CacheChange>[] = [
  { title: 'Cache', value: ({ name }) => name },
  ...changeColumns<CacheChange>(
    ({ hitRate }) => hitRate,
    () => 'fraction',
    'fraction',
  ),
  verdictColumn(({ hitRate }) => hitRate.verdict),
];

type FindingChange = Finding & { status: 'new' | 'gone' };

const findingChangeColumns: Column<FindingChange>[] = [
  ...findingColumns,
  verdictColumn(({ status }) => status),
];

/** A part of a run has smaller totals than the whole, and is none the better for it. */
function withoutVerdictOnTotal(figure: FigureChange): FigureChange {
  const isTotal = figure.id !== 'step-time' && figure.id !== 'hit-rate';
  return isTotal ? { ...figure, verdict: 'unknown' } : figure;
}

function Tables({ comparison, areWhole }: { comparison: Comparison; areWhole: boolean }): ReactElement {
  const { kernels, caches, findings } = comparison;
  const figures = areWhole ? comparison.figures : comparison.figures.map(withoutVerdictOnTotal);
  const findingChanges: FindingChange[] = [
    ...findings.added.map((finding) => ({ ...finding, status: 'new' as const })),
    ...findings.gone.map((finding) => ({ ...finding, status: 'gone' as const })),
  ];
  const showChangedKernel = ({ name }: KernelChange): void => {
    const kernel = useAnalysis.getState().whole?.kernels.byName.find((kernel) => kernel.name === name);
    if (kernel) showKernel(kernel, kernel.firstCommand);
  };
  return (
    <div className="card-grid compare-view">
      <DataTable title="Whole runs" rows={figures} columns={figureColumns} keyOf={({ id }) => id} />
      <DataTable
        title="Kernels"
        note="median time"
        rows={kernels}
        columns={kernelColumns}
        keyOf={({ name }) => name}
        onSelect={showChangedKernel}
      />
      <DataTable
        title="Caches"
        note="hit rate"
        rows={caches}
        columns={cacheColumns}
        keyOf={({ name }) => name}
      />
      <DataTable
        title="Findings"
        rows={findingChanges}
        columns={findingChangeColumns}
        keyOf={findingKey}
        onSelect={(finding) => finding.status === 'new' && showFinding(finding)}
        empty="None came or went."
      />
    </div>
  );
}

/** Why a side's totals are not those of a whole run, if they are not. */
function shortfallOf(run: RunState | null, loaded: LoadedRun | null): string | null {
  if (run === null || loaded === null) return null;
  if (isLive(run)) return 'is still going';
  if (!loaded.done) return 'is still being read';
  if (run.status === 'stopped') return 'was stopped';
  if (run.status === 'failed') return 'failed';
  return isComplete(loaded.trace) ? null : 'was cut short';
}

export function CompareView(): ReactElement {
  const { current, baseline: before } = useSession(({ session }) => session!);
  const readError = useRuns(({ baseline }) => baseline?.error);
  const shortfalls = useRuns(
    useShallow((runs) => ({
      Before: shortfallOf(before, runs.baseline),
      After: shortfallOf(current, runs.current),
    })),
  );
  const whole = useAnalysis((state) => state.whole);
  const baseline = useAnalysis((state) => state.baseline);
  const comparison = useMemo(() => whole && baseline && compare(baseline, whole), [whole, baseline]);
  const choose = (
    <button type="button" className="button" onClick={() => perform('compare')}>
      Compare with a file…
    </button>
  );
  const error = before?.error ?? readError;
  if (before === null || (error && before.request === null)) {
    return (
      <EmptyState title={error ? `${before?.title} could not be read` : 'Nothing to compare with'}>
        {error ?? 'Run again and this run is kept as the baseline, or choose a recording or log.'}
        {choose}
      </EmptyState>
    );
  }
  const partialSides = Object.entries(shortfalls).flatMap(([side, shortfall]) =>
    shortfall === null ? [] : `“${side}” ${shortfall}`,
  );
  const warnings = [...(comparison?.warnings ?? [])];
  if (partialSides.length > 0) warnings.unshift(`${partialSides.join(' and ')}, so totals get no verdict.`);
  return (
    <>
      <div className="view-bar">
        <span className="muted">Before</span>
        <strong className="truncate" title={before.path}>
          {before.title}
        </strong>
        {before.request && <span className="badge">previous run</span>}
        <ArrowRight />
        <span className="muted">After</span>
        <strong className="truncate">{current?.title}</strong>
        <span className="spacer" />
        {choose}
      </div>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warning" text={warning} />
      ))}
      {comparison && <Tables comparison={comparison} areWhole={partialSides.length === 0} />}
    </>
  );
}
