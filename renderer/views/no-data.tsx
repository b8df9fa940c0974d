import type { ReactElement } from 'react';
import type { NoteOf } from '../../trace/model/notes.ts';
import { Card } from '../components/card.tsx';
import { EmptyState } from '../components/empty-state.tsx';
import { isLive, setRange, useAnalysis, useRuns, useSession } from '../state/index.ts';
import type { Analysis } from '../../trace/analysis/index.ts';

type Topic = NoteOf<'lack'>['topic'];

const RECORD = 'Run a WebGPU script or page from New run to get them.';

const topics: Record<
  Exclude<Topic, 'dependencies'>,
  { noun: string; advice: string; isIn: (analysis: Analysis) => boolean }
> = {
  times: { noun: 'times', advice: 'Nothing here was timed.', isIn: ({ time }) => time !== null },
  kernels: {
    noun: 'kernels',
    advice: 'No kernel was dispatched, or the profiler recorded only the host.',
    isIn: ({ kernels }) => kernels.count > 0,
  },
  barriers: {
    noun: 'barriers',
    advice: `They take commands with known dependencies. ${RECORD}`,
    isIn: ({ barriers }) => barriers.overTime.points.length > 0,
  },
  caches: {
    noun: 'cache lookups',
    advice: `oneDNN and libxsmm logs have them. ${RECORD}`,
    isIn: ({ caches }) => caches.length > 0,
  },
  memory: {
    noun: 'allocations',
    advice: `The source records none. ${RECORD}`,
    isIn: ({ memory }) => memory.peakBytes !== null,
  },
};

/** Says why a view has nothing to show, in the source's own words where it has some, and how to get it. */
export function NoData({ topic }: { topic: keyof typeof topics }): ReactElement {
  const { noun, advice, isIn } = topics[topic];
  const lack = useRuns(({ current }) => current?.trace.lacks.find((lack) => lack.topic === topic)?.message);
  const isElsewhere = useAnalysis(
    ({ analysis, whole }) => whole !== null && analysis !== whole && isIn(whole),
  );
  const isGrowing = useSession(({ session }) => isLive(session?.current));
  if (isElsewhere) {
    return (
      <EmptyState title={`No ${noun} in this range`}>
        <button type="button" className="button" onClick={() => setRange(null)}>
          Show the whole run
        </button>
      </EmptyState>
    );
  }
  return (
    <EmptyState title={`No ${noun}${isGrowing && !lack ? ' yet' : ''}`}>
      {lack ?? (!isGrowing && advice)}
    </EmptyState>
  );
}

export function NoDataCard({
  title,
  area,
  topic,
}: {
  title: string;
  area: string;
  topic: keyof typeof topics;
}): ReactElement {
  return (
    <Card title={title} area={area} basis="unknown">
      <NoData topic={topic} />
    </Card>
  );
}
