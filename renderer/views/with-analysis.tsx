import { type ComponentType, memo, type ReactElement } from 'react';
import type { Analysis } from '../../trace/analysis/index.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { useAnalysis } from '../state/index.ts';
import './views.css';

export interface ViewProps {
  analysis: Analysis;
}

/** Feeds a view the analysis of the range, once there is one. */
export function withAnalysis(view: ComponentType<ViewProps>): ComponentType {
  const View = memo(view);
  return function AnalysedView(): ReactElement {
    const analysis = useAnalysis((state) => state.analysis);
    const isFinal = useAnalysis((state) => state.isFinal);
    if (analysis !== null) return <View analysis={analysis} />;
    return <EmptyState title={isFinal ? 'No events' : 'Waiting for the first events'} />;
  };
}
