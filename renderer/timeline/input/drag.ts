/** A press that moves less than this is a click. */
const SLOP_PX = 3;

export interface DragHandlers {
  move: (event: PointerEvent) => void;
  end?: () => void;
  click?: () => void;
}

/** Follows a press on `element` until it ends, even outside the window. */
export function followDrag(element: Element, press: PointerEvent, { move, end, click }: DragHandlers): void {
  const done = new AbortController();
  let isDragging = false;
  const onMove = (event: PointerEvent): void => {
    isDragging ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLOP_PX;
    if (isDragging) move(event);
  };
  const finish = ({ type }: PointerEvent): void => {
    done.abort();
    if (isDragging) end?.();
    else if (type === 'pointerup') click?.();
  };
  element.setPointerCapture(press.pointerId);
  addEventListener('pointermove', onMove, done);
  addEventListener('pointerup', finish, done);
  addEventListener('pointercancel', finish, done);
}
