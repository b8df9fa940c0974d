import { useView } from '../../state/index.ts';
import { currentLayout, RULER_PX, visibleTracks } from '../layout.ts';
import { rangeArea } from '../navigation.ts';
import { useTimeline } from '../store.ts';
import { currentView } from '../viewport.ts';
import { clipped, startFrame } from './frame.ts';
import { drawIdleNotes } from './idle-notes.ts';
import { drawRuler } from './ruler.ts';
import { drawArea, drawHover, drawSelection } from './selection.ts';
import { drawTracks } from './tracks.ts';

export function drawTimeline(canvas: HTMLCanvasElement): void {
  const { index, width, height, pointer, draftArea } = useTimeline.getState();
  if (width === 0 || height === 0) return;
  if (index === null) return canvas.getContext('2d')!.clearRect(0, 0, width, height);
  const frame = startFrame(canvas, { width, height, index, view: currentView() });
  drawRuler(frame);

  const tracks = visibleTracks();
  const fixedBottom = RULER_PX + currentLayout().fixedHeight;
  for (const isFixed of [true, false]) {
    const part = tracks.filter((track) => track.isFixed === isFixed);
    clipped(frame, isFixed ? RULER_PX : fixedBottom, isFixed ? fixedBottom : height, () => {
      drawTracks(frame, part);
      drawIdleNotes(frame, part);
    });
  }

  const area = draftArea ?? rangeArea();
  if (area !== null) drawArea(frame, area);
  const { selection } = useView.getState();
  clipped(frame, RULER_PX, height, () => {
    if (pointer?.hit) drawHover(frame, pointer.hit);
    if (selection !== null) drawSelection(frame, selection);
  });
}
