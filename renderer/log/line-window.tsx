import { type HTMLAttributes, type ReactElement, useEffect, useLayoutEffect, useRef } from 'react';

export const LINE_PX = 20;

/** Browsers cap an element's height at about twice this, so a longer log gets a scaled scrollbar. */
const TALLEST_PX = 15_000_000;

interface Props extends HTMLAttributes<HTMLDivElement> {
  firstLine: number;
  /** The highest that `firstLine` can be. */
  lastFirstLine: number;
  onScrollTo: (firstLine: number) => void;
  /** How many whole lines fit. */
  onRoom: (lines: number) => void;
}

/** Scrolls by whole lines, as a terminal does. Its children are the lines in view. */
export function LineWindow({
  firstLine,
  lastFirstLine,
  onScrollTo,
  onRoom,
  children,
  ...list
}: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const wheelPx = useRef(0);
  const rangePx = Math.min(TALLEST_PX, lastFirstLine * LINE_PX);
  const pxPerLine = rangePx / lastFirstLine || LINE_PX;
  const isAtFirstLine = (scrollTop: number): boolean =>
    Math.abs(scrollTop - firstLine * pxPerLine) <= Math.max(2, pxPerLine / 2);

  useLayoutEffect(() => {
    if (!isAtFirstLine(scroller.current!.scrollTop)) scroller.current!.scrollTop = firstLine * pxPerLine;
  });

  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      onRoom(Math.floor(contentRect.height / LINE_PX)),
    );
    observer.observe(scroller.current!);
    return () => observer.disconnect();
  }, [onRoom]);

  useEffect(() => {
    const element = scroller.current!;
    const onWheel = (event: WheelEvent): void => {
      if (pxPerLine === LINE_PX || event.ctrlKey) return;
      event.preventDefault();
      wheelPx.current += event.deltaY;
      const lines = Math.trunc(wheelPx.current / LINE_PX);
      wheelPx.current -= lines * LINE_PX;
      onScrollTo(Math.max(0, Math.min(lastFirstLine, firstLine + lines)));
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  }, [firstLine, lastFirstLine, pxPerLine, onScrollTo]);

  return (
    <div
      {...list}
      ref={scroller}
      onScroll={({ currentTarget: { scrollTop } }) => {
        if (!isAtFirstLine(scrollTop)) onScrollTo(Math.min(lastFirstLine, Math.round(scrollTop / pxPerLine)));
      }}
    >
      <div className="log-window">{children}</div>
      <div style={{ height: rangePx }} />
    </div>
  );
}
