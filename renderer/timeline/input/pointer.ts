import { select, setFollow, setRange, useView } from '../../state/index.ts';
import type { Interval } from '../index/axis.ts';
import { limitTo, rangeArea } from '../navigation.ts';
import { eventAt, hitTest, intervalOfEvent, xAt } from '../places.ts';
import { fit } from '../reveal.ts';
import { useTimeline } from '../store.ts';
import { currentView, onViewChange, panBy, widthOf, zoomBy } from '../viewport.ts';
import { followDrag } from './drag.ts';
import { stopGliding } from './glide.ts';

const GRIP_PX = 4;
const MIDDLE_BUTTON = 1;
const LINE_PX = 16;

/** The far edge of the range, if the pointer is on the other one. */
function oppositeEdge(pixel: number): number | null {
  const area = rangeArea();
  if (area === null) return null;
  const isNear = (x: number): boolean => x > xAt(pixel - GRIP_PX) && x < xAt(pixel + GRIP_PX);
  if (isNear(area.end)) return area.start;
  return isNear(area.start) ? area.end : null;
}

function areaBetween(a: number, b: number): Interval {
  const [start, end] = [Math.min(a, b), Math.max(a, b)];
  const isOrder = useTimeline.getState().index?.axis.kind === 'order';
  return isOrder ? { start: Math.max(0, Math.floor(start)), end: Math.ceil(end) } : { start, end };
}

function onPress(canvas: HTMLCanvasElement, press: PointerEvent): void {
  if (press.button > MIDDLE_BUTTON) return;
  stopGliding();
  const { width, scrollTop } = useTimeline.getState();
  const hit = hitTest(press.offsetX, press.offsetY);
  const click = (): void => {
    const event = hit && eventAt(hit);
    if (event === null && useView.getState().selection === null) setRange(null);
    select(event);
  };
  useTimeline.setState({ pointer: null });

  if (press.shiftKey || press.button === MIDDLE_BUTTON || press.pointerType === 'touch') {
    const grabbed = xAt(press.offsetX);
    const move = ({ offsetX, clientY }: PointerEvent): void => {
      panBy((grabbed - xAt(offsetX)) / widthOf(currentView()));
      useTimeline.setState({ scrollTop: Math.max(0, scrollTop + press.clientY - clientY) });
    };
    return followDrag(canvas, press, { move, click });
  }
  const fixedEdge = oppositeEdge(press.offsetX) ?? xAt(press.offsetX);
  const move = ({ offsetX }: PointerEvent): void => {
    if (useView.getState().follow) setFollow(false);
    useTimeline.setState({ draftArea: areaBetween(fixedEdge, xAt(Math.max(0, Math.min(width, offsetX)))) });
  };
  const end = (): void => {
    const { draftArea } = useTimeline.getState();
    if (draftArea !== null) limitTo(draftArea);
    useTimeline.setState({ draftArea: null });
  };
  followDrag(canvas, press, { move, end, click });
}

/** Leaves a plain vertical turn to the browser, which scrolls the tracks. */
function onWheel(event: WheelEvent): void {
  const { width } = useTimeline.getState();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PX;
  const [deltaX, deltaY] = [event.deltaX * unit, event.deltaY * unit];
  if (event.ctrlKey || event.metaKey) {
    // A pinch sends many small turns and a wheel a few large ones. This curve suits both.
    zoomBy(Math.exp(Math.sign(deltaY) * Math.log1p(Math.abs(deltaY) / 12) * 0.14), event.offsetX / width);
  } else if (event.shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
    panBy((deltaX || deltaY) / width);
  } else return;
  event.preventDefault();
}

/** Returns a function that unbinds. */
export function bindPointer(canvas: HTMLCanvasElement): () => void {
  const unbind = new AbortController();
  const { signal } = unbind;
  const onMove = ({ offsetX: x, offsetY: y, buttons, shiftKey }: PointerEvent): void => {
    if (buttons !== 0) return;
    const hit = hitTest(x, y);
    useTimeline.setState({ pointer: { x, y, hit } });
    const overEvent = hit === null ? '' : 'pointer';
    canvas.style.cursor = shiftKey ? 'grab' : oppositeEdge(x) === null ? overEvent : 'ew-resize';
  };
  const onDoubleClick = (): void => {
    const { selection } = useView.getState();
    const interval = selection && intervalOfEvent(selection);
    if (interval && widthOf(interval) > 0) fit(interval);
  };
  /** What was under the pointer has moved on. */
  const dropHover = (): void => {
    const { pointer } = useTimeline.getState();
    if (pointer?.hit) useTimeline.setState({ pointer: { ...pointer, hit: null } });
  };
  canvas.addEventListener('pointermove', onMove, { signal });
  canvas.addEventListener('pointerleave', () => useTimeline.setState({ pointer: null }), { signal });
  canvas.addEventListener('pointerdown', (event) => onPress(canvas, event), { signal });
  canvas.addEventListener('dblclick', onDoubleClick, { signal });
  canvas.addEventListener('wheel', onWheel, { signal, passive: false });
  signal.addEventListener('abort', onViewChange(dropHover));
  signal.addEventListener(
    'abort',
    useTimeline.subscribe(({ index, scrollTop }, before) => {
      if (scrollTop !== before.scrollTop || (index !== before.index && useView.getState().follow))
        dropHover();
    }),
  );
  return () => unbind.abort();
}
