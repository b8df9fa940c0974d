import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { AxisKind } from './index/axis.ts';
import { RULER_PX } from './layout.ts';
import { useTimeline } from './store.ts';

const axisNames: Record<AxisKind, string> = {
  time: 'Time',
  summed: 'Durations end to end',
  order: 'Queue order',
};

export function AxisChooser(): ReactElement {
  const axes = useTimeline(useShallow(({ index }) => index?.axes ?? ['time' as const]));
  const kind = useTimeline(({ index, axisChoice }) => axisChoice ?? index?.axis.kind ?? 'time');
  return (
    <div className="axis-chooser" style={{ height: RULER_PX }}>
      {axes.length === 1 ? (
        <span>{axisNames[axes[0]]}</span>
      ) : (
        <select
          aria-label="Horizontal axis"
          value={kind}
          onChange={({ target }) => useTimeline.setState({ axisChoice: target.value as AxisKind })}
        >
          {axes.map((axis) => (
            <option key={axis} value={axis}>
              {axisNames[axis]}
            </option>
          ))}
        </select>
      )}
    </div>
  );
}
