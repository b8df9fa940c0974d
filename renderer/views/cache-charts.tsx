import type { ReactElement } from 'react';
import type { CacheStats, Series } from '../../trace/analysis/index.ts';
import { formatCount, formatPercent } from '../../trace/format/units.ts';
import { SeriesCard } from '../charts/series-card.tsx';
import { coarsened, runningTotals } from '../charts/series.ts';
import { logarithmicAxis, XyCard } from '../charts/xy-card.tsx';
import type { Plot } from '../charts/xy-chart.tsx';
import { shareOf } from '../components/share-column.tsx';
import { NoDataCard } from './no-data.tsx';
import { cacheBasis } from './wording.ts';

const CHARTED_CACHES = 4;

/** The hit rate so far of the caches that are used most. */
export function HitRateChart({ caches }: { caches: CacheStats[] }): ReactElement {
  if (caches.every(({ hitRate }) => hitRate === null))
    return <NoDataCard title="Caches" area="caches" topic="caches" />;
  const busiest = caches.toSorted((a, b) => b.hits + b.misses - a.hits - a.misses).slice(0, CHARTED_CACHES);
  const { axis } = busiest[0].overTime;
  const charted = caches.filter(
    (cache) => busiest.includes(cache) && cache.hitRate !== null && cache.overTime.axis === axis,
  );
  const byEnd = new Map<number, Series<object>['points'][number]>();
  for (const [index, cache] of charted.entries()) {
    for (const { start, end, hits, misses } of runningTotals(cache.overTime, ['hits', 'misses']).points) {
      byEnd.set(end, { start, end, ...byEnd.get(end), [`cache${index}`]: shareOf(hits, hits + misses) });
    }
  }
  return (
    <SeriesCard
      title="Caches"
      area="caches"
      note="hit rate so far"
      basis={cacheBasis(...charted)}
      series={{ axis, points: [...byEnd.values()].sort((a, b) => a.end - b.end) }}
      isRunningTotal
      unit="fraction"
      plots={charted.map(({ name, hitRate }, index) => ({
        key: `cache${index}`,
        label: name,
        value: formatPercent(hitRate),
        colour: `var(--series-${index + 1})`,
        shape: index % 2 === 0 ? 'line' : 'dashed',
      }))}
    />
  );
}

const lookupPlots: Plot[] = [
  { key: 'misses', label: 'misses', colour: 'var(--series-2)', shape: 'stack' },
  { key: 'hits', label: 'hits', colour: 'var(--series-1)', shape: 'stack' },
  { key: 'hitRate', label: 'hit rate', colour: 'var(--text)', shape: 'line', isRate: true },
];

export function LookupChart({ cache }: { cache: CacheStats }): ReactElement {
  const { axis, points } = coarsened(cache.overTime, ['hits', 'misses']);
  return (
    <SeriesCard
      title="Lookups"
      area="lookups"
      basis={cacheBasis(cache)}
      series={{
        axis,
        points: points.map((point) => ({
          ...point,
          hitRate: shareOf(point.hits, point.hits + point.misses),
        })),
      }}
      plots={lookupPlots}
      unit="count"
    />
  );
}

const whatIfPlots: Plot[] = [
  { key: 'lru', label: 'least recently used', colour: 'var(--series-1)', shape: 'area' },
  { key: 'best', label: 'best policy', colour: 'var(--series-3)', shape: 'dashed' },
];

/** What the log states, else the least capacity that explains it. */
function presentCapacity({ capacity, inferredCapacity }: CacheStats): { x: number; label: string } | null {
  if (typeof capacity === 'number') return { x: capacity, label: `now: ${formatCount(capacity)}` };
  if (capacity === null && inferredCapacity?.most) {
    return { x: inferredCapacity.least, label: `now: ${formatCount(inferredCapacity.least)} (inferred)` };
  }
  return null;
}

export function WhatIfChart({ cache }: { cache: CacheStats }): ReactElement {
  const lookups = cache.hits + cache.misses;
  const now = presentCapacity(cache);
  // The curve is flat once every key fits.
  const widest = Math.max(8, 2 * cache.distinctKeys, 2 * (cache.capacityFor99 ?? 0), 2 * (now?.x ?? 0));
  const points = cache.lru
    .filter((_, index) => index === 0 || cache.lru[index - 1].capacity < widest)
    .map(({ capacity, hits, optimalHits }) => ({
      x: capacity,
      lru: shareOf(hits, lookups),
      best: shareOf(optimalHits, lookups),
    }));
  const last = points.at(-1);
  if (last && now && now.x > last.x) points.push({ ...last, x: now.x });
  const describe = (index: number): string =>
    `Capacity ${formatCount(points[index].x)}: ${formatCount((points[index].lru ?? 0) * lookups)} hits`;
  return (
    <XyCard
      title="Hit rate by capacity"
      area="what-if"
      basis={cache.whatIf === 'exact' ? 'modelled' : 'estimate'}
      note={
        cache.replayMismatches > 0
          ? `a replay differs on ${formatCount(cache.replayMismatches)} lookups`
          : undefined
      }
      points={points}
      plots={whatIfPlots}
      unit="fraction"
      x={logarithmicAxis(1, points.at(-1)?.x ?? 1, 'count', describe)}
      markers={now && now.x > 0 ? [{ ...now, hasLowLabel: true }] : []}
    />
  );
}
