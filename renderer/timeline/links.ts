import { type EventRef, explainCommand, type Link } from '../../trace/analysis/index.ts';
import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { currentTrace, useAnalysis } from '../state/index.ts';
import { rememberLast } from './remember-last.ts';
import { spanRelations } from './span-relations.ts';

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

function spanLinks(trace: Trace, row: number): EventLinks {
  const { enqueued, awaited, comesFrom, leadsTo } = spanRelations(trace, row, MOST_LINKS);
  const links = (commands: number[], spans: number[]): EventLink[] => [
    ...commands.map((command) => hostLink('commands', command)),
    ...spans.map((span) => hostLink('spans', span)),
  ];
  const latestFirst = awaited.sort((a, b) => b - a);
  return { before: links(latestFirst, comesFrom), after: links(enqueued, leadsTo) };
}

const linksAtPace = rememberLast(({ table, row }: EventRef, _pace: unknown): EventLinks => {
  if (table === 'commands') return commandLinks(currentTrace(), row);
  return table === 'spans' ? spanLinks(currentTrace(), row) : { before: [], after: [] };
});

/** Finding them may scan a table, so during a live run they are refreshed only as often as the analysis. */
export function linksOf(event: EventRef): EventLinks {
  return linksAtPace(event, useAnalysis.getState().whole);
}
