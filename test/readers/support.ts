import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CommandFlag, CommandKind, kindNames, NO_ROW, SpanKind } from '../../trace/model/kinds.ts';
import { columnsOf, tableNames } from '../../trace/model/schema.ts';
import { importLogs } from '../../trace/readers/import-logs.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

const folder = join(import.meta.dirname, '../fixtures/logs');
export const fixtureNames = readdirSync(folder);
export const fixturePath = (name) => join(folder, name);
export const fixture = (name) => readFileSync(fixturePath(name), 'utf8');

/** Reads logs held in memory, in chunks of `chunkBytes`. */
export async function read(logs, chunkBytes = 1 << 20) {
  async function* chunksOf(log) {
    const bytes = Buffer.from(log);
    for (let at = 0; at < bytes.length; at += chunkBytes) yield bytes.subarray(at, at + chunkBytes);
  }
  const store = new TraceStore();
  const sources = [logs].flat().map((log) => ({ name: 'log', chunks: chunksOf(log), isLive: true }));
  await importLogs(sources, (batch) => store.append(batch));
  return store.trace;
}

export const readEvents = (events) => read(JSON.stringify(events));

export const column = (table, name) => [...table[name].subarray(0, table.count)];
const rowsOf = ({ count }) => Array.from({ length: count }, (_, row) => row);

export const commandsOf = ({ commands, strings }) =>
  rowsOf(commands).map(
    (row) => `${kindNames(CommandKind)[commands.kind[row]]} ${strings[commands.name[row]]}`,
  );

export const spansOf = ({ spans, strings }) =>
  rowsOf(spans).map(
    (row) =>
      `${kindNames(SpanKind)[spans.kind[row]]} ${strings[spans.name[row]]} ${spans.startUs[row]}+${spans.durationUs[row]}`,
  );

export const edgesOf = ({ edges }) => rowsOf(edges).map((row) => `${edges.from[row]}>${edges.to[row]}`);

export const barriersOf = ({ commands }) =>
  rowsOf(commands).filter((row) => commands.flags[row] & CommandFlag.barrier);

export const syncsOf = ({ syncs, syncTargets }) =>
  rowsOf(syncs).map((sync) => ({
    kind: syncs.kind[sync] === 0 ? 'flush' : 'wait',
    after: syncs.after[sync],
    hasSpan: syncs.span[sync] !== NO_ROW,
    targets: column(syncTargets, 'command').filter((_, row) => syncTargets.sync[row] === sync),
  }));

export const tracksOf = ({ tracks, strings }) =>
  rowsOf(tracks).map((row) => `${strings[tracks.group[row]]} / ${strings[tracks.name[row]]}`);

export const lacksOf = ({ lacks }) => lacks.map(({ message }) => message).join('\n');

/** Everything in a trace that does not depend on how its text was laid out. */
export function contentOf(trace) {
  const tables = tableNames.map((table) => [
    table,
    columnsOf(table)
      .filter(([name]) => name !== 'textOffset')
      .map(([name, { refersTo }]) => {
        const values = column(trace[table], name);
        return `${name}: ${refersTo === 'strings' ? values.map((id) => trace.strings[id]) : values}`;
      }),
  ]);
  const { info, properties, caches, problems, cutShort } = trace;
  return {
    ...Object.fromEntries(tables),
    info: { ...info, title: '' },
    properties,
    caches,
    problems,
    cutShort,
  };
}
