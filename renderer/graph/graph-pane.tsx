import {
  type PointerEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useLayoutEffect,
  useRef,
} from 'react';
import { currentTrace, useAnalysis } from '../state/index.ts';
import { followDrag } from '../timeline/input/drag.ts';
import { useTimeline } from '../timeline/store.ts';
import { GraphSvg } from './graph-svg.tsx';
import type { Drawn } from './use-picture.ts';

interface Props {
  drawn: Drawn;
  zoom: number;
  onZoom: (factor: number) => void;
  selected: number | null;
  onChoose: (row: number) => void;
  svg: RefObject<SVGSVGElement | null>;
}

function dragToScroll({ currentTarget: pane, nativeEvent: press, target }: PointerEvent<HTMLElement>): void {
  const isOnScrollbar =
    target === pane && (press.offsetX >= pane.clientWidth || press.offsetY >= pane.clientHeight);
  if (press.button !== 0 || isOnScrollbar || (target as Element).closest('.graph-node')) return;
  const { scrollLeft, scrollTop } = pane;
  followDrag(pane, press, {
    move: ({ clientX, clientY }) =>
      pane.scrollTo(scrollLeft + press.clientX - clientX, scrollTop + press.clientY - clientY),
  });
}

/** On the selection, or else on the nodes around the first kernel. */
function centre(pane: HTMLElement): void {
  const selected = pane.querySelector('[aria-selected=true]');
  const frame = pane.getBoundingClientRect();
  if (selected === null) {
    // A step can begin with dozens of uploads, which say little.
    const firstKernel = pane.querySelector('[data-kind=kernel]')?.getBoundingClientRect();
    pane.scrollLeft +=
      firstKernel === undefined ? -pane.scrollLeft : firstKernel.x - frame.x - frame.width / 3;
  }
  const boxes = (selected === null ? [...pane.querySelectorAll('.graph-node')] : [selected])
    .map((node) => node.getBoundingClientRect())
    .filter((box) => selected !== null || (box.right > frame.left && box.left < frame.right));
  if (boxes.length === 0) return;
  const middleY = boxes.map((box) => box.y + box.height / 2).sort((a, b) => a - b)[boxes.length >> 1];
  const offsetX = selected === null ? 0 : boxes[0].x + boxes[0].width / 2 - (frame.x + frame.width / 2);
  pane.scrollBy(offsetX, middleY - (frame.y + frame.height / 2));
}

/** Scrolls, drags and zooms the picture, and keeps the selection in view. */
export function GraphPane({
  drawn: { picture, subject },
  zoom,
  onZoom,
  selected,
  onChoose,
  svg,
}: Props): ReactElement {
  const pane = useRef<HTMLDivElement>(null);
  const showsPath = useTimeline(({ showsCriticalPath }) => showsCriticalPath);
  const isOnPath = useAnalysis(({ whole }) => (showsPath ? whole?.criticalPath?.isOnPath : undefined));

  const subjectKey = JSON.stringify(subject);
  useLayoutEffect(() => centre(pane.current!), [subjectKey, zoom]);
  useLayoutEffect(() => {
    pane
      .current!.querySelector('[aria-selected=true]')
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected]);

  useEffect(() => {
    const element = pane.current!;
    const onWheel = (event: WheelEvent): void => {
      if (event.ctrlKey || event.metaKey) onZoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 250));
      else if (element.scrollHeight <= element.clientHeight) element.scrollBy(event.deltaX + event.deltaY, 0);
      else return;
      event.preventDefault();
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  }, [onZoom]);

  return (
    <div className="graph-pane" ref={pane} onPointerDown={dragToScroll}>
      <div className="graph-sheet">
        <GraphSvg trace={currentTrace()} ref={svg} {...{ picture, zoom, selected, isOnPath, onChoose }} />
      </div>
    </div>
  );
}
