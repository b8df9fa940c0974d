import { saveImage } from '../components/save-image.ts';
import { startFrame } from './draw/frame.ts';
import { fitted } from './draw/labels.ts';
import { drawTimeline } from './draw/timeline.ts';
import { currentLayout, RULER_PX, screenTop, visibleTracks } from './layout.ts';
import { useTimeline } from './store.ts';
import { trackName } from './tracks.ts';
import { currentView } from './viewport.ts';

const NAMES_PX = 200;
const NAME_LINE_PX = 22;

/** Saves what is on screen. The tracks' names are not on the canvas, so they are drawn beside it. */
export function saveTimeline(): void {
  const { index, width, height } = useTimeline.getState();
  if (index === null) return;
  const [lanes, picture] = [document.createElement('canvas'), document.createElement('canvas')];
  drawTimeline(lanes);
  const { context, theme } = startFrame(picture, {
    width: NAMES_PX + width,
    height,
    index,
    view: currentView(),
  });
  context.drawImage(lanes, NAMES_PX, 0, width, height);
  context.fillStyle = theme.text;
  for (const track of visibleTracks()) {
    const top = Math.max(screenTop(track), RULER_PX + (track.isFixed ? 0 : currentLayout().fixedHeight));
    if (screenTop(track) + track.height - top < NAME_LINE_PX) continue;
    context.fillText(fitted(trackName(track), NAMES_PX - 8), 0, top + NAME_LINE_PX / 2);
  }

  // An image takes its size from the page's layout.
  Object.assign(picture.style, { position: 'fixed', width: `${NAMES_PX + width}px`, height: `${height}px` });
  document.body.append(picture);
  saveImage(picture, 'Timeline');
  picture.remove();
}
