import { create } from 'zustand';
import { useRuns } from '../state/index.ts';
import type { AxisKind, Interval } from './index/axis.ts';
import type { Band } from './index/band.ts';
import type { TimelineIndex } from './index/indexer.ts';
import type { Lane } from './index/lane.ts';

export type ShownIndex = TimelineIndex<Lane>;

/** An event, by where the index keeps it. */
export interface Place {
  band: Band<Lane>;
  lane: Lane;
  place: number;
}

interface RunSettings {
  /** Null until the worker has indexed the first events. */
  index: ShownIndex | null;
  /** Null leaves the choice to the trace. */
  axisChoice: AxisKind | null;
  /** By track key. A track that is missing here has its default. */
  collapsed: Record<string, boolean>;
  pinned: string[];
  /** Part of the name of the tracks to show. */
  trackFilter: string;
  scrollTop: number;
  /** Where the pointer is on the canvas, and what is under it. */
  pointer: { x: number; y: number; hit: Place | null } | null;
  /** The area being dragged out, on the axis. It becomes the range on release. */
  draftArea: Interval | null;
}

interface TimelineStore extends RunSettings {
  showsCriticalPath: boolean;
  /** Of the canvas, in CSS pixels. */
  width: number;
  height: number;
}

const forNewRun: RunSettings = {
  index: null,
  axisChoice: null,
  collapsed: {},
  pinned: [],
  trackFilter: '',
  scrollTop: 0,
  pointer: null,
  draftArea: null,
};

export const useTimeline = create<TimelineStore>(() => ({
  ...forNewRun,
  showsCriticalPath: false,
  width: 0,
  height: 0,
}));

export function setCollapsed(key: string, isCollapsed: boolean): void {
  useTimeline.setState(({ collapsed }) => ({ collapsed: { ...collapsed, [key]: isCollapsed } }));
}

export function setPinned(key: string, isPinned: boolean): void {
  useTimeline.setState(({ pinned }) => ({
    pinned: isPinned ? [...pinned, key] : pinned.filter((other) => other !== key),
  }));
}

useRuns.subscribe(({ current }, before) => {
  if (current?.id !== before.current?.id) useTimeline.setState(forNewRun);
});
