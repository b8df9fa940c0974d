import { type ComponentType, type KeyboardEvent, type ReactElement, useEffect } from 'react';
import { showTab, type TabName, tabNames, useUi } from '../actions/ui-state.ts';
import { RankChart, XyChart } from '../charts/lazy-charts.ts';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { lazyComponent } from '../components/lazy-component.tsx';
import { useSession } from '../state/index.ts';
import { BarriersView } from '../views/barriers.tsx';
import { CachesView } from '../views/caches.tsx';
import { CompareView } from '../views/compare.tsx';
import { KernelsView } from '../views/kernels.tsx';
import { MemoryView } from '../views/memory.tsx';
import { OutputView } from '../views/output.tsx';
import { Overview } from '../views/overview.tsx';
import { withAnalysis } from '../views/with-analysis.tsx';

const DependencyGraph = lazyComponent<object>(
  async () => (await import('../graph/dependency-graph.tsx')).DependencyGraph,
);
const QueueLog = lazyComponent<object>(async () => (await import('../log/queue-log.tsx')).QueueLog);

const views: Record<TabName, ComponentType> = {
  Overview: withAnalysis(Overview),
  Dependencies: DependencyGraph,
  Barriers: withAnalysis(BarriersView),
  Caches: withAnalysis(CachesView),
  Kernels: withAnalysis(KernelsView),
  Memory: withAnalysis(MemoryView),
  Log: QueueLog,
  Output: OutputView,
  Compare: CompareView,
};

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const now = tabNames.indexOf(useUi.getState().tab);
  const moves: Record<string, number> = { ArrowRight: now + 1, ArrowLeft: now - 1, Home: 0, End: -1 };
  if (!(event.key in moves)) return;
  event.preventDefault();
  const index = (moves[event.key] + tabNames.length) % tabNames.length;
  showTab(tabNames[index]);
  (event.currentTarget.children[index] as HTMLElement).focus();
}

export function Tabs(): ReactElement {
  const tab = useUi((ui) => ui.tab);
  const hasOutput = useSession(({ session }) => Boolean(session?.current?.outputChunks));
  const hasBaseline = useSession(({ session }) => Boolean(session?.baseline));
  const isMarked: Partial<Record<TabName, boolean>> = { Output: hasOutput, Compare: hasBaseline };
  // While the first events are on their way.
  useEffect(() => [XyChart, RankChart, DependencyGraph, QueueLog].forEach(({ preload }) => preload()), []);
  const View = views[tab];
  return (
    <>
      <div className="tab-list" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {tabNames.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            className={isMarked[name] ? 'marked' : undefined}
            aria-selected={name === tab}
            aria-controls="tab-panel"
            tabIndex={name === tab ? 0 : -1}
            onClick={() => showTab(name)}
          >
            {name}
          </button>
        ))}
      </div>

      <div key={tab} id="tab-panel" className="tab-panel" role="tabpanel" aria-label={tab} tabIndex={0}>
        <ErrorBoundary>
          <View />
        </ErrorBoundary>
      </div>
    </>
  );
}
