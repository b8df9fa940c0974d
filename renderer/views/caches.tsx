import { type ReactElement, useMemo, useState } from 'react';
import type { CacheStats, KeyPart, LookupCounts } from '../../trace/analysis/index.ts';
import { formatCount, formatDuration, formatPercent, UNKNOWN } from '../../trace/format/units.ts';
import { DataTable } from '../components/data-table.tsx';
import { Figure, type FigureProps } from '../components/figure.tsx';
import { LongText } from '../components/long-text.tsx';
import { shareColumn } from '../components/share-column.tsx';
import type { Column } from '../components/table-model.ts';
import { currentTrace, reveal, useView } from '../state/index.ts';
import { LookupChart, WhatIfChart } from './cache-charts.tsx';
import { NoData } from './no-data.tsx';
import type { ViewProps } from './with-analysis.tsx';
import { cacheBasis } from './wording.ts';

function lookupColumns<Row extends LookupCounts>(): Column<Row>[] {
  return [
    { title: 'Hits', unit: 'count', widthPx: 64, value: (row) => row.hits },
    { title: 'Misses', unit: 'count', widthPx: 64, value: (row) => row.misses },
    shareColumn('Hit rate', (row) => row.hitRate),
  ];
}

const cacheColumns: Column<CacheStats>[] = [
  { title: 'Cache', value: (cache) => cache.name },
  ...lookupColumns(),
];

const keyColumns: Column<CacheStats['byKey'][number]>[] = [
  { title: 'Key', value: (row) => row.key, cell: (row) => <LongText text={row.key} /> },
  ...lookupColumns(),
  { title: 'Miss cost', unit: 'us', value: (row) => row.missCostUs },
];

const threadColumns: Column<CacheStats['byThread'][number]>[] = [
  { title: 'Thread', value: (row) => row.thread },
  ...lookupColumns(),
];

const keyPartColumns: Column<KeyPart>[] = [
  { title: 'Part', value: (part) => part.pattern },
  { title: 'Values', unit: 'count', widthPx: 64, value: (part) => part.distinctValues },
  { title: 'Such as', value: (part) => part.examples.join(', ') },
];

function revealFirst({ firstEvent }: { firstEvent: number }): void {
  reveal({ table: 'cacheEvents', row: firstEvent });
}

function capacityFigure({ capacity, inferredCapacity, policy }: CacheStats): Omit<FigureProps, 'label'> {
  if (policy === 'none')
    return {
      value: 'none',
      basis: 'modelled',
      help: 'There is no cache: a hit is an object that the program uses again',
    };
  if (capacity !== null) return { value: capacity === 'unbounded' ? capacity : formatCount(capacity) };
  if (inferredCapacity === null) return { value: UNKNOWN };
  const { least, most } = inferredCapacity;
  const detail = most === null ? 'or more' : most > least ? `to ${formatCount(most)}` : undefined;
  return {
    value: formatCount(least),
    basis: 'modelled',
    detail,
    help: 'The capacities at which a replay gives every logged result',
  };
}

function CacheFigures({ cache }: { cache: CacheStats }): ReactElement {
  const basis = cacheBasis(cache);
  return (
    <div className="figure-row">
      <Figure label="Hit rate" value={formatPercent(cache.hitRate)} basis={basis} detail={cache.name} />
      <Figure
        label="Misses"
        value={formatCount(cache.misses)}
        basis={basis}
        detail={`${formatCount(cache.coldMisses)} cold · ${formatCount(cache.capacityMisses)} ${cache.policy === 'none' ? 'repeated' : 'capacity'}`}
        help="A cold miss is a key's first use. A larger cache would have saved a capacity miss."
      />
      <Figure
        label="Time lost"
        value={formatDuration(cache.missCostUs)}
        detail={
          cache.capacityMissCostUs ? `${formatDuration(cache.capacityMissCostUs)} avoidable` : undefined
        }
        isDetailModelled
      />
      <Figure label="Evictions" value={formatCount(cache.evictions)} basis={basis} />
      <Figure label="Capacity" {...capacityFigure(cache)} />
      <Figure
        label="Enough"
        value={formatCount(cache.capacityFor99)}
        basis={cache.whatIf === 'exact' ? 'modelled' : 'estimate'}
        detail={`of ${formatCount(cache.distinctKeys)} keys`}
        help="The smallest capacity that gets 99% of the possible hits"
      />
    </div>
  );
}

export function CachesView({ analysis: { caches } }: ViewProps): ReactElement {
  const selected = useView(({ selection }) => {
    const { cacheEvents, strings } = currentTrace();
    return selection?.table === 'cacheEvents' ? strings[cacheEvents.cache[selection.row]] : null;
  });
  // The cache that was last clicked here, or whose event was last selected anywhere.
  const [choice, setChoice] = useState({ name: selected, selected });
  if (selected !== choice.selected) setChoice({ name: selected ?? choice.name, selected });
  const costliest = useMemo(
    () => caches.toSorted((a, b) => (b.capacityMissCostUs ?? 0) - (a.capacityMissCostUs ?? 0))[0],
    [caches],
  );
  if (caches.length === 0) return <NoData topic="caches" />;
  const cache = caches.find((cache) => cache.name === choice.name) ?? costliest;
  return (
    <div className="card-grid caches-view">
      <CacheFigures cache={cache} />
      <div className="cache-tables">
        <DataTable
          title="Caches"
          rows={caches}
          columns={cacheColumns}
          keyOf={(cache) => cache.name}
          selectedKey={cache.name}
          onSelect={(cache) => setChoice({ name: cache.name, selected })}
        />
        <DataTable
          title="By thread"
          rows={cache.byThread}
          columns={threadColumns}
          keyOf={(row) => `${row.track}`}
          onSelect={revealFirst}
        />
        <DataTable
          title="What varies between misses"
          rows={cache.varyingKeyParts}
          columns={keyPartColumns}
          keyOf={(part) => part.pattern}
          empty="No one part of the key stands out."
        />
      </div>
      <LookupChart cache={cache} />
      <WhatIfChart cache={cache} />
      <DataTable
        title="By key"
        area="keys"
        note={
          cache.distinctKeys > cache.byKey.length ? `the ${cache.byKey.length} that miss most` : undefined
        }
        rows={cache.byKey}
        columns={keyColumns}
        keyOf={(row) => row.key}
        onSelect={revealFirst}
      />
    </div>
  );
}
