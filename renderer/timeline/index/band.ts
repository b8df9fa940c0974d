import type { LaneData } from './lane.ts';

/** Each kind of band: the table of its events, how deep they may stack, and whether a search looks at them. */
export const bandKinds = {
  commands: { table: 'commands', mostLanes: 32, searched: true },
  spans: { table: 'spans', mostLanes: 128, searched: true },
  /** The commands that have a barrier before them. */
  barriers: { table: 'commands', mostLanes: 1, searched: false },
  /** The commands again, in a band for each name. */
  byName: { table: 'commands', mostLanes: 1, searched: false },
  syncs: { table: 'syncs', mostLanes: 1, searched: false },
  misses: { table: 'cacheEvents', mostLanes: 1, searched: true },
  counter: { table: 'counters', mostLanes: 1, searched: false },
  memory: { table: 'allocations', mostLanes: 1, searched: false },
} as const;

export type BandKind = keyof typeof bandKinds;
export type BandTable = (typeof bandKinds)[BandKind]['table'];

/** The `byName` band of every name that came too late to get its own. */
export const OTHER_NAMES = 2 ** 30;

/** The events of one kind on one track, stacked in lanes so that none overlap. */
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
