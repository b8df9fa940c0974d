import { currentTrace } from '../state/index.ts';
import type { Band, BandKind } from './index/band.ts';
import type { Lane } from './index/lane.ts';
import { rememberLast } from './remember-last.ts';
import { type ShownIndex, useTimeline } from './store.ts';
import { type Track, trackName, tracksOf } from './tracks.ts';

export const RULER_PX = 20;
/** Room under the last track for the arrows that hang from it. */
export const FOOT_PX = 24;

const lanePx: Record<BandKind, number> = {
  commands: 20,
  spans: 16,
  barriers: 6,
  byName: 16,
  syncs: 16,
  misses: 16,
  counter: 32,
  memory: 32,
};
/** Lanes are this much taller when every track still fits. */
const ROOMY_SCALE = 1.3;
const PADDING_PX = 3;
const COLLAPSED_PX = 16;
const COLLAPSED_LANES = 5;
/** A deeper track would push every other one off the screen, so it starts collapsed. */
const MOST_OPEN_LANES = 24;
/** Pinned tracks that need more of the height than this scroll with the rest. */
const MOST_PINNED_SHARE = 0.7;

export interface LaneBox {
  band: Band<Lane>;
  lane: Lane;
  /** From the top of its track. */
  top: number;
  height: number;
}

export interface TrackBox extends Track {
  top: number;
  height: number;
  lanes: LaneBox[];
  canCollapse: boolean;
  isCollapsed: boolean;
  isPinned: boolean;
  /** It stays in place while the others scroll. */
  isFixed: boolean;
  /** The filter leaves it out, so it has no height and no lanes. */
  isHidden: boolean;
}

export interface Layout {
  tracks: TrackBox[];
  height: number;
  fixedHeight: number;
}

function boxOf(track: Track, choice: boolean | undefined, isPinned: boolean, scale: number): TrackBox {
  const all = track.bands.flatMap((band) => band.lanes.map((lane) => ({ band, lane })));
  const canCollapse = all.length > 1 || lanePx[track.bands[0].kind] > lanePx.commands;
  const isCollapsed = canCollapse && (choice ?? all.length > MOST_OPEN_LANES);
  const hasCommands = track.bands.some((band) => band.kind === 'commands');
  const shown = isCollapsed
    ? all.filter(({ band }) => !hasCommands || band.kind === 'commands').slice(0, COLLAPSED_LANES)
    : all;
  let top = PADDING_PX;
  const lanes = shown.map(({ band, lane }) => {
    const height = isCollapsed
      ? Math.floor(COLLAPSED_PX / shown.length)
      : Math.round(lanePx[band.kind] * scale);
    top += height;
    return { band, lane, top: top - height, height };
  });
  const height = Math.max(top, PADDING_PX + COLLAPSED_PX) + PADDING_PX;
  return {
    ...track,
    top: 0,
    height,
    lanes,
    canCollapse,
    isCollapsed,
    isPinned,
    isFixed: false,
    isHidden: false,
  };
}

function layOutTracks(
  index: ShownIndex | null,
  collapsed: Record<string, boolean>,
  pinned: string[],
  filter: string,
  canvasHeight: number,
): Layout {
  const grouped = tracksOf(currentTrace(), index?.bands ?? []);
  const wanted = filter.trim().toLowerCase();
  const boxesAt = (scale: number): TrackBox[] =>
    grouped.map((track) => {
      const box = boxOf(track, collapsed[track.key], pinned.includes(track.key), scale);
      const isShown = box.isPinned || trackName(track).toLowerCase().includes(wanted);
      return isShown ? box : { ...box, height: 0, lanes: [], isHidden: true };
    });
  const roomy = boxesAt(ROOMY_SCALE);
  const hasRoom = roomy.reduce((sum, track) => sum + track.height, RULER_PX + FOOT_PX) <= canvasHeight;
  const tracks = (hasRoom ? roomy : boxesAt(1)).sort((a, b) => Number(b.isPinned) - Number(a.isPinned));
  const layout = { tracks, height: 0, fixedHeight: 0 };
  for (const track of tracks) {
    track.top = layout.height;
    layout.height += track.height;
    track.isFixed = track.isPinned && layout.height <= (canvasHeight - RULER_PX) * MOST_PINNED_SHARE;
    if (track.isFixed) layout.fixedHeight = layout.height;
  }
  return layout;
}

const layoutOf = rememberLast(layOutTracks);

/** The same object until something that it depends on changes. */
export function currentLayout(): Layout {
  const { index, collapsed, pinned, trackFilter, height } = useTimeline.getState();
  return layoutOf(index, collapsed, pinned, trackFilter, height);
}

/** Where a track's top edge is on the canvas. */
export function screenTop(track: TrackBox): number {
  return RULER_PX + track.top - (track.isFixed ? 0 : useTimeline.getState().scrollTop);
}

/** Fixed tracks come first, and cover the others. */
export function visibleTracks(): TrackBox[] {
  const { tracks, fixedHeight } = currentLayout();
  const { height } = useTimeline.getState();
  return tracks.filter(
    (track) =>
      track.isFixed ||
      (!track.isHidden &&
        screenTop(track) < height &&
        screenTop(track) + track.height > RULER_PX + fixedHeight),
  );
}
