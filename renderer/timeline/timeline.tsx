import type { ReactElement } from 'react';
import { EmptyState } from '../components/empty-state.tsx';
import { isLive, useRuns, useSession } from '../state/index.ts';
import { useLoading } from '../state/loading.ts';
import { Minimap } from './minimap.tsx';
import { useTimeline } from './store.ts';
import { TimelineBar } from './timeline-bar.tsx';
import { TrackArea } from './track-area.tsx';
import './timeline.css';

function NothingToShow(): ReactElement {
  const live = useSession(({ session }) => isLive(session?.current));
  const isLoading = useLoading();
  const hasLookups = useRuns(({ current }) => (current?.trace.cacheEvents.count ?? 0) > 0);
  const lack = useRuns(({ current }) => current?.trace.lacks.find(({ topic }) => topic === 'times')?.message);
  if (live || isLoading) return <EmptyState title={live ? 'Waiting for the first events' : 'Reading'} />;
  return (
    <EmptyState title="Nothing to place on a timeline">
      <p>{lack ?? 'There are no commands here, and no events with times.'}</p>
      {hasLookups && <p>The cache events are under Caches and Log.</p>}
    </EmptyState>
  );
}

export function Timeline(): ReactElement {
  const isEmpty = useTimeline(({ index }) => index === null || index.bands.length === 0);
  return (
    <div className={isEmpty ? 'timeline empty' : 'timeline'}>
      <TimelineBar />
      <Minimap />
      <TrackArea />
      {isEmpty && <NothingToShow />}
    </div>
  );
}
