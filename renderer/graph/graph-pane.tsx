import {
  type PointerEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { CommandKind } from '../../trace/model/kinds.ts';
import { currentTrace, useAnalysis } from '../state/index.ts';
import { followDrag } from '../timeline/input/drag.ts';
import { useTimeline } from '../timeline/store.ts';
import { GraphSvg } from './graph-svg.tsx';
import { type GraphPicture, NODE, type PlacedCommand } from './picture.ts';
import type { Drawn } from './use-picture.ts';

/** Only the picture's part near the pane is drawn. It changes in strides of this length, not with every scroll. */
const STRIDE_PX = 1500;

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

/** A step can begin with dozens of uploads, which say little. */
function firstKernelFrom({ commands }: GraphPicture, startRow: number): PlacedCommand | undefined {
  const { kind } = currentTrace().commands;
  const later = commands.filter(({ row }) => row >= startRow).sort((a, b) => a.x - b.x);
  return later.find(({ row }) => kind[row] === CommandKind.kernel) ?? later.at(0);
}

/** Scrolls, drags and zooms the picture, and keeps the selection in view. */
export function GraphPane({ drawn, zoom, onZoom, selected, onChoose, svg }: Props): ReactElement {
  const { picture, subject } = drawn;
  const pane = useRef<HTMLDivElement>(null);
  const showsPath = useTimeline(({ showsCriticalPath }) => showsCriticalPath);
  const isOnPath = useAnalysis(({ whole }) => (showsPath ? whole?.criticalPath?.isOnPath : undefined));
  /** The point of the picture that is in the middle of the pane, which a zoom keeps there. */
  const middle = useRef({ x: 0, y: 0 });
  const [stride, setStride] = useState(0);

  const noteScroll = (): void => {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = pane.current!;
    middle.current = {
      x: (scrollLeft + Math.min(clientWidth, picture.width * zoom) / 2) / zoom,
      y: (scrollTop + Math.min(clientHeight, picture.height * zoom) / 2) / zoom,
    };
    setStride(Math.round(middle.current.x / STRIDE_PX));
  };
  const centreOn = useEffectEvent((x: number, y: number) => {
    const { clientWidth, clientHeight } = pane.current!;
    pane.current!.scrollTo(x * zoom - clientWidth / 2, y * zoom - clientHeight / 2);
    noteScroll();
  });
  const selectedNode = picture.commands.find(({ row }) => row === selected);
  const showStart = useEffectEvent(() => {
    if (selectedNode) return centreOn(selectedNode.x, selectedNode.y);
    const node = firstKernelFrom(picture, subject.kind === 'stretch' ? subject.startRow : subject.command);
    const halfPanePx = pane.current!.clientWidth / zoom / 2;
    if (node) centreOn(node.x < halfPanePx ? 0 : node.x + halfPanePx / 2, node.y);
  });
  const showSelection = useEffectEvent(() => {
    if (selectedNode === undefined) return;
    const nearest = (now: number, wanted: number, panePx: number, nodePx: number): number => {
      const slack = Math.max(0, panePx / zoom / 2 - nodePx);
      return Math.max(wanted - slack, Math.min(wanted + slack, now));
    };
    centreOn(
      nearest(middle.current.x, selectedNode.x, pane.current!.clientWidth, NODE.width),
      nearest(middle.current.y, selectedNode.y, pane.current!.clientHeight, NODE.height),
    );
  });

  // A live stretch that only grew at its end stays where the user scrolled it to.
  const subjectKey = JSON.stringify({ ...subject, end: undefined });
  useLayoutEffect(() => showStart(), [subjectKey]);
  useLayoutEffect(() => showSelection(), [selected]);
  useLayoutEffect(() => centreOn(middle.current.x, middle.current.y), [zoom]);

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

  const reachPx = Math.max(innerWidth, screen.width) / zoom / 2 + STRIDE_PX;
  const right = Math.min(picture.width, stride * STRIDE_PX + reachPx);
  const part = { left: Math.max(0, right - 2 * reachPx), right };
  return (
    <div className="graph-pane" ref={pane} onPointerDown={dragToScroll} onScroll={noteScroll}>
      <div className="graph-sheet">
        <div style={{ width: picture.width * zoom, paddingLeft: part.left * zoom }}>
          <GraphSvg
            trace={currentTrace()}
            ref={svg}
            {...{ picture, part, zoom, selected, isOnPath, onChoose }}
          />
        </div>
      </div>
    </div>
  );
}
