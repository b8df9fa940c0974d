import { type EventRef, explainCommand, type Link } from '../../trace/analysis/index.ts';
import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { flowSpans } from '../../trace/store/flow-spans.ts';
import { currentTrace, useAnalysis } from '../state/index.ts';
import { rememberLast } from './remember-last.ts';

const MOST_LINKS = 60;

export interface EventLink {
  event: EventRef;
  /** `host` joins a call to the work that it launched, work to the call that waited for it, or a flow's spans. */
  kind: 'dependency' | 'avoidable' | 'host';
}

/** In each list, the closest link comes first. */
export interface EventLinks {
  before: EventLink[];
  after: EventLink[];
}

function hostLink(table: 'commands' | 'spans', row: number): EventLink {
  return { event: { table, row }, kind: 'host' };
}

function dependencyLinks(links: Link[], row: number): EventLink[] {
  return links
    .toSorted((a, b) => Math.abs(a.command - row) - Math.abs(b.command - row))
    .slice(0, MOST_LINKS)
    .map(({ command, avoidable }) => ({
      event: { table: 'commands', row: command },
      kind: avoidable === 'no' ? 'dependency' : 'avoidable',
    }));
}

function commandLinks(trace: Trace, row: number): EventLinks {
  const { waitsFor, waitedOnBy, hostWaits } = explainCommand(trace, row, null);
  const launch = trace.commands.launch[row];
  return {
    before: [...dependencyLinks(waitsFor, row), ...(launch === NO_ROW ? [] : [hostLink('spans', launch)])],
    after: [...dependencyLinks(waitedOnBy, row), ...hostWaits.map((span) => hostLink('spans', span))],
  };
}

function rowsHolding(column: Int32Array, count: number, value: number): number[] {
  const used = column.subarray(0, count);
  const rows = [];
  for (let at = used.indexOf(value); at >= 0 && rows.length < MOST_LINKS; at = used.indexOf(value, at + 1)) {
    rows.push(at);
  }
  return rows;
}

/** The spans at the `far` ends of the flows that have this one at their `near` end. */
function flowLinks(near: Int32Array, far: Int32Array, row: number): EventLink[] {
  return rowsHolding(near, near.length, row)
    .filter((flow) => far[flow] !== NO_ROW && far[flow] !== row)
    .map((flow) => hostLink('spans', far[flow]));
}

function spanLinks(trace: Trace, row: number): EventLinks {
  const { commands, syncs, syncTargets } = trace;
  const awaited = rowsHolding(syncs.span, syncs.count, row)
    .flatMap((sync) => rowsHolding(syncTargets.sync, syncTargets.count, sync))
    .map((target) => syncTargets.command[target])
    .sort((a, b) => b - a);
  const launched = rowsHolding(commands.launch, commands.count, row);
  const { from, to } = flowSpans(trace);
  return {
    before: [...awaited.map((command) => hostLink('commands', command)), ...flowLinks(to, from, row)],
    after: [...launched.map((command) => hostLink('commands', command)), ...flowLinks(from, to, row)],
  };
}

const linksAtPace = rememberLast(({ table, row }: EventRef, _pace: unknown): EventLinks => {
  if (table === 'commands') return commandLinks(currentTrace(), row);
  return table === 'spans' ? spanLinks(currentTrace(), row) : { before: [], after: [] };
});

/** Finding them may scan a table, so during a live run they are refreshed only as often as the analysis. */
export function linksOf(event: EventRef): EventLinks {
  return linksAtPace(event, useAnalysis.getState().whole);
}
