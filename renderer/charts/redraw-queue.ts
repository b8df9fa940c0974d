import { isLive, useSession } from '../state/index.ts';

/** However many charts there are, a live run pays for one redraw in this time. */
const LIVE_REST_MS = 150;

const waiting = new Map<object, () => void>();
let isDraining = false;

function redrawNext(): void {
  const [next] = waiting;
  isDraining = next !== undefined;
  if (!isDraining) return;
  const [chart, redraw] = next;
  waiting.delete(chart);
  redraw();
  setTimeout(redrawNext, isLive(useSession.getState().session?.current) ? LIVE_REST_MS : 0);
}

/** Charts redraw one at a time, so that together they never hold up a frame. One that asks again keeps its place. */
export function redrawInTurn(chart: object, redraw: () => void): void {
  waiting.set(chart, redraw);
  if (!isDraining) setTimeout(redrawNext);
  isDraining = true;
}
