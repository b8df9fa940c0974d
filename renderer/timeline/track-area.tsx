import { type ReactElement, useCallback, useEffect, useId, useLayoutEffect, useRef, useState } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { currentTrace, useView } from '../state/index.ts';
import { AxisChooser } from './axis-chooser.tsx';
import { describe, describeCommand } from './describe.ts';
import { drawTimeline } from './draw/timeline.ts';
import { HoverCard } from './hover-card.tsx';
import { bindKeys } from './input/keys.ts';
import { bindPointer } from './input/pointer.ts';
import { currentLayout, FOOT_PX, RULER_PX } from './layout.ts';
import { usePainter } from './painting.ts';
import { locate } from './places.ts';
import { useTimeline } from './store.ts';
import { TrackHeaders } from './track-headers.tsx';

function summary(): string {
  const bands = useTimeline.getState().index?.bands ?? [];
  const count = (kind: string): number =>
    bands
      .flatMap((band) => (band.kind === kind ? band.lanes : []))
      .reduce((sum, lane) => sum + lane.count, 0);
  return `Timeline of ${plural(count('commands'), 'command')} and ${plural(count('spans'), 'span')}`;
}

/** Tells a screen reader what is selected. */
function SelectionStatus(): ReactElement {
  const selection = useView((view) => view.selection);
  useTimeline(({ index }) => index?.axis.kind);
  const found = selection && locate(selection);
  const untimed = selection?.table === 'commands' && describeCommand(currentTrace(), selection.row);
  const said = found ? describe(currentTrace(), found) : untimed;
  return (
    <div className="visually-hidden" role="status" aria-label="Timeline selection">
      {said &&
        [shortName(said.name), ...said.facts, found ? `on ${found.track.title}` : 'not timed'].join(', ')}
    </div>
  );
}

/** The canvas and the headers stay put inside a native scroller, which only supplies `scrollTop`. */
export function TrackArea(): ReactElement {
  const [canvas, setCanvas] = useState<HTMLCanvasElement | null>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const hintId = useId();
  const overflowPx = useTimeline(({ height }) =>
    Math.max(0, currentLayout().height + RULER_PX + FOOT_PX - height),
  );
  const scrollTop = useTimeline((state) => state.scrollTop);

  useLayoutEffect(() => {
    if (scrollTop > overflowPx) useTimeline.setState({ scrollTop: overflowPx });
    else if (Math.abs(scroller.current!.scrollTop - scrollTop) >= 1) scroller.current!.scrollTop = scrollTop;
  }, [scrollTop, overflowPx]);

  const paint = useCallback(() => {
    if (canvas === null) return;
    drawTimeline(canvas);
    const label = summary();
    if (canvas.getAttribute('aria-label') !== label) canvas.setAttribute('aria-label', label);
  }, [canvas]);
  usePainter(paint);

  useEffect(() => {
    if (canvas === null) return undefined;
    const observer = new ResizeObserver(([{ contentRect }]) => {
      useTimeline.setState({ width: contentRect.width, height: contentRect.height });
      // Now, or the old picture would show stretched for a frame.
      paint();
    });
    observer.observe(canvas);
    const unbinders = [bindKeys(canvas), bindPointer(canvas), (): void => observer.disconnect()];
    return () => unbinders.forEach((unbind) => unbind());
  }, [canvas, paint]);

  return (
    <div
      className="track-area"
      ref={scroller}
      onScroll={({ currentTarget }) =>
        useTimeline.setState({ scrollTop: Math.round(currentTarget.scrollTop) })
      }
    >
      <div className="track-window">
        <AxisChooser />
        <canvas
          data-testid="timeline"
          role="application"
          aria-label="Timeline"
          aria-describedby={hintId}
          tabIndex={0}
          ref={setCanvas}
        />
        <TrackHeaders />
      </div>
      <div style={{ height: overflowPx }} />
      <p id={hintId} hidden>
        Arrow keys move between events. Square brackets follow dependencies. Question mark lists every key.
      </p>
      <SelectionStatus />
      {canvas && <HoverCard canvas={canvas} />}
    </div>
  );
}
