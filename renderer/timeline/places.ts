import type { EventRef } from '../../trace/analysis/index.ts';
import { NO_ROW } from '../../trace/model/kinds.ts';
import { currentTrace } from '../state/index.ts';
import { type Interval, queuePosition } from './index/axis.ts';
import { type Band, bandKinds } from './index/band.ts';
import type { Lane } from './index/lane.ts';
import { currentLayout, type LaneBox, RULER_PX, screenTop, type TrackBox, visibleTracks } from './layout.ts';
import { type Place, useTimeline } from './store.ts';
import { currentView, widthOf } from './viewport.ts';

/** How far from an event the pointer may be, so that the narrowest can be hit. */
const REACH_PX = 3;

export function isPlot({ kind }: Band<Lane>): boolean {
  return kind === 'counter' || kind === 'memory';
}

export function xAt(pixel: number): number {
  const view = currentView();
  return view.start + (pixel / useTimeline.getState().width) * widthOf(view);
}

/** What a click on it selects. */
export function eventAt({ band, lane, place }: Place): EventRef | null {
  const { table } = bandKinds[band.kind];
  const row = lane.row[place];
  if (table === 'counters') return null;
  if (table !== 'syncs') return { table, row };
  const { span, after } = currentTrace().syncs;
  if (span[row] !== NO_ROW) return { table: 'spans', row: span[row] };
  return after[row] === NO_ROW ? null : { table: 'commands', row: after[row] };
}

export function hitTest(pixelX: number, pixelY: number): Place | null {
  if (pixelY < RULER_PX) return null;
  const contains = (top: number, height: number): boolean => pixelY >= top && pixelY < top + height;
  const track = visibleTracks().find((box) => contains(screenTop(box), box.height));
  const box = track?.lanes.find(({ top, height }) => contains(screenTop(track) + top, height));
  if (box === undefined) return null;
  const { band, lane } = box;
  const x = xAt(pixelX);
  const place = isPlot(band) ? lane.firstFrom(x, true) - 1 : lane.nearest(x);
  const isHit = isPlot(band) ? place >= 0 : lane.distance(place, x) <= xAt(pixelX + REACH_PX) - x;
  return isHit ? { band, lane, place } : null;
}

/** Null if the event has no place on the present axis. A command that was not timed is where it was enqueued. */
export function intervalOfEvent({ table, row }: EventRef): Interval | null {
  const trace = currentTrace();
  const axis = useTimeline.getState().index?.axis;
  if (axis === undefined) return null;
  if (axis.kind !== 'time') {
    if (table !== 'commands' || row >= axis.commandCount) return null;
    return { start: queuePosition(axis, row), end: queuePosition(axis, row + 1) };
  }
  if (table === 'commands' && Number.isNaN(trace.commands.startUs[row])) {
    const enqueueUs = trace.commands.enqueueUs[row];
    return Number.isNaN(enqueueUs) ? null : { start: enqueueUs, end: enqueueUs };
  }
  const [start, length] =
    table === 'commands' || table === 'spans'
      ? [trace[table].startUs[row], trace[table].durationUs[row]]
      : [trace[table].timeUs[row], table === 'cacheEvents' ? trace.cacheEvents.costUs[row] : 0];
  return Number.isFinite(start) ? { start, end: start + (length || 0) } : null;
}

function isHomeOf({ kind, owner }: Band<Lane>, { table, row }: EventRef): boolean {
  const trace = currentTrace();
  if (table === 'allocations') return kind === 'memory';
  if (table === 'cacheEvents') return kind === 'misses' && owner === trace.cacheEvents.cache[row];
  return kind === table && owner === trace[table].track[row];
}

export interface Located extends Place {
  track: TrackBox;
  /** Missing while its lane is hidden, in a track that is collapsed or filtered out. */
  box: LaneBox | undefined;
}

export function locate(event: EventRef): Located | null {
  const start = intervalOfEvent(event)?.start;
  if (start === undefined) return null;
  for (const track of currentLayout().tracks) {
    const band = track.bands.find((candidate) => isHomeOf(candidate, event));
    for (const lane of band?.lanes ?? []) {
      const place = lane.placeOf(event.row, start);
      if (place >= 0)
        return { band: band!, lane, place, track, box: track.lanes.find((b) => b.lane === lane) };
    }
  }
  return null;
}
