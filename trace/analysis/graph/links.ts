import { shortName } from '../../format/short-name.ts';
import { CommandKind, kindNames, NO_ROW, ResourceKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import type { Link } from '../results/graph.ts';
import { avoidableNames, reasonNames } from './dependencies.ts';

const commandKindNames = kindNames(CommandKind);
const resourceKindNames = kindNames(ResourceKind);

const reasonWords: Record<Link['reason'], string> = {
  readAfterWrite: 'read after write',
  writeAfterRead: 'write after read',
  writeAfterWrite: 'write after write',
  explicit: 'explicit wait',
  streamOrder: 'stream order',
};

export function commandName({ commands, strings }: Trace, row: number): string {
  return shortName(strings[commands.name[row]]) || commandKindNames[commands.kind[row]];
}

export function resourceName({ resources, strings }: Trace, row: number): string {
  return strings[resources.label[row]] || `${resourceKindNames[resources.kind[row]]} ${row}`;
}

export function linkOf(trace: Trace, edge: number, end: 'from' | 'to'): Link {
  const { edges } = trace;
  return {
    edge,
    command: edges[end][edge],
    reason: reasonNames[edges.reason[edge]],
    avoidable: avoidableNames[edges.avoidable[edge]],
    resource: edges.resource[edge] === NO_ROW ? null : resourceName(trace, edges.resource[edge]),
  };
}

/** Such as `scale #7 (read after write on output)`. */
export function describeLink(trace: Trace, { command, reason, resource }: Link): string {
  const why = resource === null ? reasonWords[reason] : `${reasonWords[reason]} on ${resource}`;
  return `${commandName(trace, command)} #${trace.commands.stamp[command]} (${why})`;
}
