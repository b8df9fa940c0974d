import { type ComponentType, memo, type ReactElement } from 'react';
import type { Analysis } from '../../trace/analysis/index.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { currentTrace, hasNoEvents, useAnalysis, useRuns } from '../state/index.ts';
import './views.css';

export interface ViewProps {
  analysis: Analysis;
}

/** Feeds a view the analysis of the range, once there is one. */
export function withAnalysis(view: ComponentType<ViewProps>): ComponentType {
  const View = memo(view);
  return function AnalysedView(): ReactElement {
    const analysis = useAnalysis((state) => state.analysis);
    const isEmpty = useRuns(({ current }) => hasNoEvents(current));
    const isDone = useRuns(({ current }) => current?.done);
    if (isEmpty && isDone) {
      return (
        <EmptyState title="No GPU work was recorded">
          {currentTrace().info.format === 'queuescope'
            ? 'A program must create a WebGPU device and submit work to it before it ends.'
            : 'The log has no events.'}
        </EmptyState>
      );
    }
    if (isEmpty) return <EmptyState title="Waiting for the first events" />;
    return analysis === null ? <EmptyState title="Analysing…" /> : <View analysis={analysis} />;
  };
}
