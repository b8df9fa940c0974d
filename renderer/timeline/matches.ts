import { reveal, useView } from '../state/index.ts';
import { bandKinds } from './index/band.ts';
import type { Lane } from './index/lane.ts';
import { eventAt, locate } from './places.ts';
import { type Place, useTimeline } from './store.ts';
import { currentView } from './viewport.ts';

// The highlighted events are ordered by start, then by lane, then by place in the lane.

type SearchedLane = Omit<Place, 'place'>;

function searchedLanes(): SearchedLane[] {
  const bands = useTimeline.getState().index?.bands ?? [];
  return bands.flatMap((band) =>
    bandKinds[band.kind].searched ? band.lanes.map((lane) => ({ band, lane })) : [],
  );
}

function selectedPlace(): Place | null {
  const { selection } = useView.getState();
  return selection && locate(selection);
}

/** For each lane, how many of its matches come before `from`, or before the view if there is no `from`. */
function ranksAt(lanes: SearchedLane[], from: Place | null): number[] {
  const x = from === null ? currentView().start : from.lane.start[from.place];
  const own = lanes.findIndex(({ lane }) => lane === from?.lane);
  const boundary = (lane: Lane, at: number): number =>
    at === own ? from!.place : lane.firstFrom(x, at < own);
  return lanes.map(({ lane }, at) => lane.markedBefore(boundary(lane, at)));
}

function isMatch(at: Place | null): at is Place {
  return at !== null && at.lane.marked[at.place] === 1;
}

export function matchCount(): number {
  return searchedLanes().reduce((sum, { lane }) => sum + lane.marked[lane.root], 0);
}

/** Counted from one. Null unless the selection is a match. */
export function selectedMatchNumber(): number | null {
  const from = selectedPlace();
  return isMatch(from) ? ranksAt(searchedLanes(), from).reduce((sum, rank) => sum + rank, 1) : null;
}

function closest(
  lanes: SearchedLane[],
  rankIn: (lane: Lane, at: number) => number,
  step: 1 | -1,
): Place | null {
  let best: Place | null = null;
  for (const [at, { band, lane }] of lanes.entries()) {
    const place = lane.markedAt(rankIn(lane, at));
    if (place < 0) continue;
    const isEarlier: boolean = best === null || lane.start[place] < best.lane.start[best.place];
    if (best === null || isEarlier === (step === 1)) best = { band, lane, place };
  }
  return best;
}

/** Goes to the next or previous match, wrapping round at the ends. */
export function stepThroughMatches(step: 1 | -1): void {
  const lanes = searchedLanes();
  const from = selectedPlace();
  const ranks = ranksAt(lanes, from);
  const skipsOwn = (lane: Lane): number => Number(isMatch(from) && from.lane === lane);
  const found =
    closest(lanes, (lane, at) => ranks[at] + (step === 1 ? skipsOwn(lane) : -1), step) ??
    closest(lanes, (lane) => (step === 1 ? 0 : lane.marked[lane.root] - 1), step);
  const event = found && eventAt(found);
  if (event) reveal(event);
}
