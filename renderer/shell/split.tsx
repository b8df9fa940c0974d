import type { ReactElement, ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface Props {
  /** Names the pane to a screen reader, and its size in storage. */
  name: string;
  side: 'left' | 'right' | 'bottom';
  /** False hides it. */
  pane: ReactElement | false;
  defaultSize: string | number;
  leastPx: number;
  children: ReactNode;
}

const LEAST_REST_PX = 120;

/** Its children, with a resizable pane at one side. The size is remembered. */
export function Split({ name, side, pane, defaultSize, leastPx, children }: Props): ReactElement {
  const restId = `beside-${name}`;
  const ids = side === 'left' ? [name, restId] : [restId, name];
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: name,
    panelIds: pane ? ids : [restId],
    onlySaveAfterUserInteractions: true,
  });
  const separator = <Separator className="separator" aria-label={`Resize the ${name}`} />;
  const panel = (
    <Panel
      id={name}
      className="pane"
      defaultSize={defaultSize}
      minSize={leastPx}
      groupResizeBehavior={side === 'right' ? 'preserve-pixel-size' : undefined}
    >
      {pane}
    </Panel>
  );
  return (
    <Group
      className="split"
      orientation={side === 'bottom' ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      {pane && side === 'left' && panel}
      {pane && side === 'left' && separator}
      <Panel id={restId} className="pane" minSize={LEAST_REST_PX}>
        {children}
      </Panel>
      {pane && side !== 'left' && separator}
      {pane && side !== 'left' && panel}
    </Group>
  );
}
