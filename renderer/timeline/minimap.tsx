import { type KeyboardEvent, type PointerEvent, type ReactElement, useCallback, useRef } from 'react';
import { formatLength, formatPosition } from './describe.ts';
import { drawMinimap, MINIMAP_PX } from './draw/minimap.ts';
import { followDrag } from './input/drag.ts';
import { glide } from './input/glide.ts';
import { usePainter } from './painting.ts';
import { useTimeline } from './store.ts';
import { centreOn, currentView, setView, wholeView, widthOf } from './viewport.ts';

const GRIP_PX = 5;

/** Dragging the window pans, dragging an edge resizes it, and dragging elsewhere marks out a new one. */
function onPress({ nativeEvent: press, currentTarget }: PointerEvent<HTMLElement>): void {
  const { left, width } = currentTarget.getBoundingClientRect();
  const [whole, view] = [wholeView(), currentView()];
  const unitsPerPixel = widthOf(whole) / width;
  const xOf = ({ clientX }: MouseEvent): number => whole.start + (clientX - left) * unitsPerPixel;
  const pressed = xOf(press);
  const grip = GRIP_PX * unitsPerPixel;
  const isNear = (x: number): boolean => Math.abs(x - pressed) < grip && widthOf(view) > 3 * grip;
  const edge = isNear(view.start) ? view.end : isNear(view.end) ? view.start : null;
  const isInside = pressed > view.start - grip && pressed < view.end + grip;
  const pans = edge === null && isInside && widthOf(view) < widthOf(whole) - grip;
  followDrag(currentTarget, press, {
    move(event) {
      const [a, b] = [edge ?? pressed, Math.max(whole.start, Math.min(whole.end, xOf(event)))];
      if (pans) centreOn((view.start + view.end) / 2 + xOf(event) - pressed);
      else setView({ start: Math.min(a, b), end: Math.max(a, b) });
    },
    click: () => centreOn(pressed),
  });
}

function onKeyDown(event: KeyboardEvent): void {
  const actions: Record<string, (() => void) | undefined> = {
    ArrowLeft: () => glide('pan', -1),
    ArrowRight: () => glide('pan', 1),
    ArrowUp: () => glide('zoom', -1),
    ArrowDown: () => glide('zoom', 1),
    Home: () => centreOn(wholeView().start),
    End: () => centreOn(wholeView().end),
  };
  if (actions[event.key] === undefined) return;
  event.preventDefault();
  actions[event.key]?.();
}

/** The whole trace, with a window on the part in view. It changes every frame, so React only sets it up. */
export function Minimap(): ReactElement {
  const canvasWidth = useTimeline(({ width }) => width);
  const slider = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const caption = useRef<HTMLDivElement>(null);

  usePainter(
    useCallback(() => {
      const { index, width } = useTimeline.getState();
      if (!slider.current || !canvas.current || !caption.current || !index || width === 0) return;
      const [whole, view] = [wholeView(), currentView()];
      drawMinimap(canvas.current, index, width, view);

      const { kind, extent } = index.axis;
      const shown = { start: Math.max(view.start, extent.start), end: Math.min(view.end, extent.end) };
      const from = formatPosition(kind, shown.start, widthOf(view) / 100);
      const inView = `${formatLength(kind, shown)} in view`;
      // Setting the same text would still cost a layout.
      if (caption.current.textContent !== inView) caption.current.textContent = inView;
      slider.current.ariaValueNow = String(Math.round(((view.start - whole.start) / widthOf(whole)) * 100));
      slider.current.ariaValueText = `${formatLength(kind, shown)} from ${from}`;
    }, []),
  );

  return (
    <div className="minimap" style={{ height: MINIMAP_PX + 1 }}>
      <div className="minimap-caption muted truncate" ref={caption} />
      <div
        className="minimap-slider"
        style={{ width: canvasWidth }}
        role="slider"
        aria-label="Part in view"
        aria-valuenow={0}
        tabIndex={0}
        onPointerDown={onPress}
        onKeyDown={onKeyDown}
        onDoubleClick={() => setView(null)}
        ref={slider}
      >
        <canvas ref={canvas} />
      </div>
    </div>
  );
}
