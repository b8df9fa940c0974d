import {
  type HTMLAttributes,
  type ReactElement,
  type ReactNode,
  type UIEvent,
  useEffect,
  useLayoutEffect,
  useRef,
} from 'react';

export const LINE_PX = 20;

/**
 * A longer log gets a scaled scrollbar. Browsers cap an element's height in device pixels, at as few as 17 million,
 * so this leaves room for any pixel ratio and zoom.
 */
const TALLEST_PX = 1_000_000;
/** A scroll position is rounded to device pixels, so it can stop this short of where it was sent. */
const ROUNDING_PX = 2;

interface Props extends HTMLAttributes<HTMLDivElement> {
  firstLine: number;
  /** The highest that `firstLine` can be. */
  lastFirstLine: number;
  onScrollTo: (firstLine: number) => void;
  /** How many whole lines fit. */
  onRoom: (lines: number) => void;
  /** One line that stays above the others. */
  heading: ReactNode;
}

/** Scrolls by whole lines, as a terminal does. Its children are the lines in view. */
export function LineWindow({
  firstLine,
  lastFirstLine,
  onScrollTo,
  onRoom,
  heading,
  children,
  ...list
}: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null);
  const wheelPx = useRef(0);
  const rangePx = Math.min(TALLEST_PX, lastFirstLine * LINE_PX);
  const pxPerLine = rangePx / lastFirstLine || LINE_PX;
  const isAtFirstLine = (scrollTop: number): boolean =>
    Math.abs(scrollTop - firstLine * pxPerLine) <= Math.max(ROUNDING_PX, pxPerLine / 2);

  const onScroll = ({ currentTarget: { scrollTop } }: UIEvent): void => {
    if (isAtFirstLine(scrollTop)) return;
    onScrollTo(scrollTop > rangePx - ROUNDING_PX ? lastFirstLine : Math.round(scrollTop / pxPerLine));
  };

  useLayoutEffect(() => {
    if (!isAtFirstLine(scroller.current!.scrollTop)) scroller.current!.scrollTop = firstLine * pxPerLine;
  });

  useEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      onRoom(Math.max(1, Math.floor(contentRect.height / LINE_PX) - 1)),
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
    <div {...list} ref={scroller} onScroll={onScroll}>
      <div className="log-window">
        {heading}
        {children}
      </div>
      <div style={{ height: rangePx }} />
    </div>
  );
}
