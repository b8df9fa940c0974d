import type { EventRef, Scope } from '../../trace/analysis/index.ts';
import { currentTrace, select, setHighlight, setRange, useView } from '../state/index.ts';
import { type Interval, intervalOf, scopeOf } from './index/axis.ts';
import { bandKinds } from './index/band.ts';
import { currentLayout, visibleTracks } from './layout.ts';
import { linksOf } from './links.ts';
import { eventAt, intervalOfEvent, locate, type Located } from './places.ts';
import { rememberLast } from './remember-last.ts';
import { fit, showEvent } from './reveal.ts';
import { type Place, useTimeline } from './store.ts';
import { centreOn, currentView, widthOf } from './viewport.ts';

function goTo(event: EventRef | null | undefined): void {
  if (!event) return;
  select(event);
  showEvent(event, { zoom: false });
}

/** Where the selection is. If it is nowhere, selects the first event in view, and the key has done its job. */
function startingPoint(): Located | null {
  const { selection } = useView.getState();
  const found = selection && locate(selection);
  if (found !== null) return found;
  const { start } = currentView();
  const box = visibleTracks()
    .flatMap((track) => track.lanes)
    .find(({ band }) => bandKinds[band.kind].searched);
  if (box) goTo(eventAt({ ...box, place: box.lane.nearest(start) }));
  return null;
}

/** An infinite step goes to the end of the lane. */
export function stepAlongLane(step: number): void {
  const from = startingPoint();
  if (from === null) return;
  goTo(eventAt({ ...from, place: Math.max(0, Math.min(from.lane.count - 1, from.place + step)) }));
}

export function stepAcrossLanes(step: 1 | -1): void {
  const from = startingPoint();
  if (from === null) return;
  const lanes = currentLayout()
    .tracks.flatMap((track) => track.lanes)
    .filter(({ band, lane }) => bandKinds[band.kind].searched || lane === from.lane);
  const box = lanes[lanes.findIndex(({ lane }) => lane === from.lane) + step];
  if (box === undefined) return;
  const view = currentView();
  const x =
    (Math.max(view.start, from.lane.start[from.place]) + Math.min(view.end, from.lane.end[from.place])) / 2;
  const nearest: Place = { ...box, place: box.lane.nearest(x) };
  goTo(eventAt(nearest));
}

export function followLink(direction: 'before' | 'after'): void {
  const { selection } = useView.getState();
  if (selection !== null) goTo(linksOf(selection)[direction].at(0)?.event);
}

/** Placing a range that was made on another axis scans the commands. */
const areaOf = rememberLast((range: Scope | null, _axisKind: unknown): Interval | null => {
  const axis = useTimeline.getState().index?.axis;
  return range && axis ? intervalOf(axis, currentTrace(), range) : null;
});

/** The range, on the present axis. */
export function rangeArea(): Interval | null {
  return areaOf(useView.getState().range, useTimeline.getState().index?.axis.kind);
}

/** Brings the selection to the middle; if it is there already, zooms to it. */
export function focusSelection(): void {
  const { selection } = useView.getState();
  const interval = selection ? intervalOfEvent(selection) : rangeArea();
  if (interval === null) return;
  if (selection === null) return fit(interval);
  const before = currentView();
  showEvent(selection, { zoom: true });
  centreOn((interval.start + interval.end) / 2);
  const hasMoved = Math.abs(currentView().start - before.start) > widthOf(before) / 1000;
  if (!hasMoved && widthOf(interval) > 0) fit(interval);
}

export function limitTo(area: Interval): void {
  const axis = useTimeline.getState().index?.axis;
  if (axis === undefined) return;
  const [start, end] = [Math.max(area.start, axis.extent.start), Math.min(area.end, axis.extent.end)];
  if (start < end) setRange(scopeOf(axis, { start, end }));
}

/** Makes the selected event the range, or the view if nothing is selected. */
export function limitToSelection(): void {
  const { selection } = useView.getState();
  limitTo((selection && intervalOfEvent(selection)) ?? currentView());
}

/** Takes away one thing each time. */
export function clearLatest(): void {
  const { selection, range } = useView.getState();
  if (selection !== null) select(null);
  else if (range !== null) setRange(null);
  else setHighlight(null);
}

export function toggleCriticalPath(): void {
  const showsCriticalPath = !useTimeline.getState().showsCriticalPath;
  useTimeline.setState({ showsCriticalPath });
  // Only one thing stands out at a time, and a highlight would come first.
  if (showsCriticalPath) setHighlight(null);
}
