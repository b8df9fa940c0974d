import { expose } from 'comlink';
import { TraceReceiver, type TraceUpdate } from '../../state/trace-mirror.ts';
import type { AxisKind, Interval } from './axis.ts';
import { Indexer, type TimelineIndex } from './indexer.ts';
import type { Marks } from './marks.ts';
import type { AreaTotals } from './totals.ts';

const receiver = new TraceReceiver();
const indexer = new Indexer();

const remoteIndexer = {
  setMarks: (marks: Marks | null): void => indexer.setMarks(marks),
  update: (update: TraceUpdate, axis: AxisKind | null): TimelineIndex =>
    indexer.update(receiver.unpack(update), axis),
  totals: (area: Interval): AreaTotals | null => indexer.totals(area),
};

export type RemoteIndexer = typeof remoteIndexer;
expose(remoteIndexer);
