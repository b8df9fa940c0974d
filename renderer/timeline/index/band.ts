import type { LaneData } from './lane.ts';

/**
 * Each kind of band: the table of its events, how deep they may stack, whether a highlight marks them, and whether
 * they count among its matches.
 */
export const bandKinds = {
  commands: { table: 'commands', mostLanes: 128, marked: true, searched: true },
  spans: { table: 'spans', mostLanes: 1024, marked: true, searched: true },
  /** The commands that have a barrier before them. */
  barriers: { table: 'commands', mostLanes: 1, marked: false, searched: false },
  /** The commands again, in a band for each name. */
  byName: { table: 'commands', mostLanes: 1, marked: true, searched: false },
  syncs: { table: 'syncs', mostLanes: 1, marked: false, searched: false },
  misses: { table: 'cacheEvents', mostLanes: 16, marked: true, searched: true },
  counter: { table: 'counters', mostLanes: 1, marked: false, searched: false },
  memory: { table: 'allocations', mostLanes: 1, marked: false, searched: false },
} as const;

export type BandKind = keyof typeof bandKinds;
export type BandTable = (typeof bandKinds)[BandKind]['table'];

/** The `byName` band of every name that came too late to get its own. */
export const OTHER_NAMES = 2 ** 30;

/** The events of one kind on one track, stacked in lanes so that none overlap until the lanes run out. */
export interface Band<L = LaneData> {
  kind: BandKind;
  /** A row of `trace.tracks`; for `byName` and `misses`, a string id. */
  owner: number;
  lanes: L[];
  lowestWeight: number;
}

export function bandKey(kind: BandKind, owner: number): string {
  return `${kind}:${owner}`;
}
