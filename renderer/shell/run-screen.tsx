import type { ReactElement } from 'react';
import { useUi } from '../actions/ui-state.ts';
import { ErrorBoundary } from '../components/error-boundary.tsx';
import { Inspector } from '../inspector/inspector.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { Split } from './split.tsx';
import { Tabs } from './tabs.tsx';

export function RunScreen(): ReactElement {
  const showsInspector = useUi((ui) => ui.showsInspector);
  const inspector = (
    <ErrorBoundary>
      <Inspector />
    </ErrorBoundary>
  );
  return (
    <Split
      name="inspector"
      side="right"
      defaultSize={Math.max(290, innerWidth / 5)}
      leastPx={240}
      pane={showsInspector && inspector}
    >
      <Split
        name="tabs"
        side="bottom"
        defaultSize={innerHeight > 900 ? '55%' : '52%'}
        leastPx={32}
        pane={<Tabs />}
      >
        <ErrorBoundary>
          <Timeline />
        </ErrorBoundary>
      </Split>
    </Split>
  );
}
