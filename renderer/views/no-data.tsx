import type { ReactElement } from 'react';
import type { Analysis } from '../../trace/analysis/index.ts';
import { Card } from '../components/card.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { isLive, setRange, useAnalysis, useRuns, useSession } from '../state/index.ts';

export type Topic = 'times' | 'kernels' | 'barriers' | 'caches' | 'memory';

const HOW_TO_GET = 'Profile a WebGPU script or page with New run to see them.';

/** `why` serves where the source gives no reason of its own. */
const topics: Record<Topic, { noun: string; why: string; isIn: (analysis: Analysis) => boolean }> = {
  times: {
    noun: 'kernel times',
    why: 'Run again with Timing set to Each kernel.',
    isIn: ({ kernels }) => kernels.timeUs !== null,
  },
  kernels: {
    noun: 'kernels',
    why: 'None was dispatched, or the profiler recorded only the host.',
    isIn: ({ kernels }) => kernels.count > 0,
  },
  barriers: {
    noun: 'barriers',
    why: `This source records neither barriers nor the data dependencies that call for them. ${HOW_TO_GET}`,
    isIn: ({ barriers }) =>
      (barriers.issued ?? barriers.needed) !== null && barriers.overTime.points.length > 0,
  },
  caches: {
    noun: 'cache lookups',
    why: `This source records none. oneDNN and libxsmm logs have them. ${HOW_TO_GET}`,
    isIn: ({ caches }) => caches.length > 0,
  },
  memory: {
    noun: 'allocations',
    why: `This source records none. ${HOW_TO_GET}`,
    isIn: ({ memory }) => memory.peakBytes !== null,
  },
};

export function hasData(topic: Topic, analysis: Analysis): boolean {
  return topics[topic].isIn(analysis);
}

/** Says why a view has nothing to show, and how to get it. */
export function NoData({ topic }: { topic: Topic }): ReactElement {
  const { noun, why } = topics[topic];
  const lack = useRuns(({ current }) => current?.trace.lacks.find((lack) => lack.topic === topic)?.message);
  const isElsewhere = useAnalysis(
    ({ analysis, whole }) => whole !== null && analysis !== whole && hasData(topic, whole),
  );
  const isAwaited = useSession(({ session }) => isLive(session?.current)) && lack === undefined;
  if (isElsewhere) {
    return (
      <EmptyState title={`No ${noun} in this range`}>
        <button type="button" className="button" onClick={() => setRange(null)}>
          Show the whole run
        </button>
      </EmptyState>
    );
  }
  return isAwaited ? (
    <EmptyState title={`No ${noun} yet`} />
  ) : (
    <EmptyState title={`No ${noun}`}>{lack ?? why}</EmptyState>
  );
}

export function NoDataCard({
  title,
  area,
  topic,
}: {
  title: string;
  area: string;
  topic: Topic;
}): ReactElement {
  return (
    <Card title={title} area={area} basis="unknown">
      <NoData topic={topic} />
    </Card>
  );
}
