import type { EventRef, Scope } from '../../trace/analysis/index.ts';
import { currentTrace, useView } from '../state/index.ts';
import { whenIndexed } from './index-feed.ts';
import { type AxisKind, type Interval, intervalOf } from './index/axis.ts';
import { currentLayout, RULER_PX } from './layout.ts';
import { intervalOfEvent, locate, type Located } from './places.ts';
import { setCollapsed, useTimeline } from './store.ts';
import { centreOn, currentView, widthOf } from './viewport.ts';

const READABLE_PX = 6;
/** A revealed event takes one part in this many of the width, which leaves its neighbours in view. */
const CONTEXT = 12;
const FIT_MARGIN = 1.25;

export function fit(interval: Interval): void {
  centreOn((interval.start + interval.end) / 2, widthOf(interval) * FIT_MARGIN);
}

function scrollToLane({ track, box }: Pick<Located, 'track' | 'box'>): void {
  if (track.isFixed) return;
  const { scrollTop, height } = useTimeline.getState();
  const top = track.top + (box?.top ?? 0);
  const highest = top - currentLayout().fixedHeight - 8;
  const lowest = top + (box?.height ?? track.height) + 8 - (height - RULER_PX);
  useTimeline.setState({ scrollTop: Math.max(0, Math.min(highest, Math.max(lowest, scrollTop))) });
}

/** Pans only if the interval is off screen, and never zooms. */
function panTo({ start, end }: Interval): void {
  const view = currentView();
  if (end <= view.start || start >= view.end) centreOn(start + Math.min(end - start, widthOf(view) / 2) / 2);
}

/** An instant has no width to zoom to, so the distance to its neighbours stands in. */
function sizeOf(interval: Interval, found: Located | null): number {
  if (widthOf(interval) > 0 || found === null) return widthOf(interval);
  const { lane, place } = found;
  return (lane.start[Math.min(lane.count - 1, place + 1)] - lane.start[Math.max(0, place - 1)]) / 2;
}

/** Moves as little as it takes to make the event readable. False if it has no place on this axis. */
export function showEvent(event: EventRef, { zoom }: { zoom: boolean }): boolean {
  const interval = intervalOfEvent(event);
  if (interval === null) return false;
  if (locate(event)?.track.isHidden) useTimeline.setState({ trackFilter: '' });
  let found = locate(event);
  if (found !== null && found.box === undefined) {
    setCollapsed(found.track.key, false);
    found = locate(event);
  }
  if (found !== null) scrollToLane(found);

  const size = sizeOf(interval, found);
  const share = size / widthOf(currentView());
  if (zoom && share > 1) fit(interval);
  else if (zoom && size > 0 && share * useTimeline.getState().width < READABLE_PX) {
    centreOn((interval.start + interval.end) / 2, size * CONTEXT);
  } else panTo(interval);
  return true;
}

function axisShowing({ table, row }: EventRef): AxisKind | null {
  if (table === 'commands') return 'order';
  const timeUs = table === 'spans' ? currentTrace().spans.startUs[row] : currentTrace()[table].timeUs[row];
  return Number.isNaN(timeUs) ? null : 'time';
}

function revealNow(target: EventRef | Scope): void {
  const axis = useTimeline.getState().index?.axis;
  if (axis === undefined) return;
  if ('axis' in target) {
    const interval = intervalOf(axis, currentTrace(), target);
    if (interval !== null) fit(interval);
  } else if (!showEvent(target, { zoom: true })) {
    const axisChoice = axisShowing(target);
    if (axisChoice === null || axisChoice === axis.kind) return;
    useTimeline.setState({ axisChoice });
    whenIndexed(() => showEvent(target, { zoom: true }));
  }
}

useView.subscribe(({ revealed }, before) => {
  if (revealed !== null && revealed !== before.revealed) whenIndexed(() => revealNow(revealed.target));
});
