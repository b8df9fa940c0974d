import { expect, it } from 'vitest';
import { columnsOf, tableNames, untyped } from '../../trace/model/schema.ts';
import { FORMAT_VERSION } from '../../trace/recording/frames.ts';
import { traceOfRecording } from '../support/traces.ts';

const versions = Array.from({ length: FORMAT_VERSION }, (_, index) => index + 1);

// Each fixture uses every table and column of its version. Never write one again: users have files like it.
it.each(versions)('a recording of format %i opens whole', async (version) => {
  const fixture = `${import.meta.dirname}/../fixtures/recordings/version-${version}`;
  const trace = traceOfRecording(`${fixture}.qscope`);
  const tables = tableNames.map((name) => {
    const rows = Array.from({ length: trace[name].count }, (_, row) =>
      columnsOf(name).map(([column, { refersTo }]) => {
        const value = untyped(trace[name])[column][row];
        return `${column}=${refersTo === 'strings' ? trace.strings[value] : value}`;
      }),
    );
    return [name, rows.map((row) => row.join(' '))];
  });
  const readable = { ...trace, strings: undefined, ...Object.fromEntries(tables) };
  await expect(`${JSON.stringify(readable, null, 2)}\n`).toMatchFileSnapshot(`${fixture}.json`);
});
