import {
  Avoidable,
  CacheEventFlag,
  CacheEventKind,
  CommandKind,
  EdgeReason,
  kindNames,
} from '../../../trace/model/kinds.ts';
import { columnsOf } from '../../../trace/model/schema.ts';

/** A table as plain objects, with its strings looked up. */
export function rowsOf(trace, table) {
  return Array.from({ length: trace[table].count }, (_, row) =>
    Object.fromEntries(
      columnsOf(table).map(([column, { refersTo }]) => {
        const value = trace[table][column][row];
        return [column, refersTo === 'strings' ? trace.strings[value] : value];
      }),
    ),
  );
}

export const kernelsOf = (trace) =>
  rowsOf(trace, 'commands').filter(({ kind }) => kind === CommandKind.kernel);

export const describeCommands = (trace) =>
  rowsOf(trace, 'commands').map(({ kind, name, bytes }) =>
    [kindNames(CommandKind)[kind], name, ...(Number.isNaN(bytes) ? [] : [bytes])].join(' '),
  );

/** Each edge as "from > to: reason on resource", with why it is avoidable. */
export function describeEdges(trace) {
  const commands = rowsOf(trace, 'commands');
  const resources = rowsOf(trace, 'resources');
  return rowsOf(trace, 'edges').map(({ from, to, reason, resource, avoidable }) => {
    const edge = `${commands[from].name} > ${commands[to].name}: ${kindNames(EdgeReason)[reason]} on ${resources[resource].label}`;
    return avoidable ? `${edge} (${kindNames(Avoidable)[avoidable]})` : edge;
  });
}

export function memoryChanges(trace) {
  const resources = rowsOf(trace, 'resources');
  return rowsOf(trace, 'allocations').map(
    ({ resource, deltaBytes }) => `${resources[resource].label} ${deltaBytes}`,
  );
}

/** A cache's events as letters: h for a hit, m for a miss and M for an avoidable one. */
export function cacheHistory(trace, name) {
  return rowsOf(trace, 'cacheEvents')
    .filter(({ cache }) => cache === name)
    .map(({ kind, flags }) =>
      kind === CacheEventKind.hit ? 'h' : flags & CacheEventFlag.avoidable ? 'M' : 'm',
    )
    .join('');
}
