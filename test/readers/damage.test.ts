import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { loadTrace } from '../../main/logs/load-trace.ts';
import { readRecordText } from '../../main/logs/read-record-text.ts';
import { exportTrace } from '../../trace/export/export-trace.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { scratchFolder } from '../support/environment.ts';
import { contentOf, fixture, fixtureNames, read } from './support.ts';

function load(bytes) {
  const path = join(scratchFolder(), 'no extension');
  writeFileSync(path, bytes);
  return loadTrace([path]);
}

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const crlf = (text) => text.replaceAll('\n', '\r\n');
const prefixed = (prefix) => (text) => text.replace(/^(?=.)/gm, prefix);
const forms = {
  gzip: gzipSync,
  'gzip in two members': (text) => Buffer.concat([gzipSync(text.slice(0, 99)), gzipSync(text.slice(99))]),
  CRLF: crlf,
  BOM: (text) => `\ufeff${text}`,
  'UTF-16 from PowerShell': (text) => utf16(crlf(text)),
  'UTF-16, big-endian and gzipped': (text) => gzipSync(utf16(text).swap16()),
  indented: prefixed('\t  '),
  'log prefixes': prefixed('2024-05-01T10:00:00Z [rank0] [12] wörker | '),
  'a time in colour, which widens': (text) =>
    text.replace(/^(?=.)/gm, (_, at) => `\x1b[32m[${String(at).padStart(3)}.5]\x1b[0m `),
  'no last line end': (text) => text.trimEnd(),
  'output around it': (text) => `${"[INFO] époque {'loss': [0.5]}\n".repeat(2000)}${text}Done.\n`,
};
const lineForms = {
  'carriage returns only': (text) => text.replaceAll('\n', '\r'),
  'no-break spaces': (text) =>
    text.replace(/(?<=.{12}) (?=\S{40})| (?=cache entry at 0x7f10 for 8|0xe8)/g, '\u00a0'),
  'output between the lines': (text) => text.replaceAll('\n', '\nstep 7, loss 0.59\n'),
};

describe.for(fixtureNames)('%s', (name) => {
  const text = fixture(name);
  const ownForms = name.endsWith('.log') ? { ...forms, ...lineForms } : forms;

  test.for(Object.entries(ownForms))('reads the same with %s', async ([, change]) => {
    expect(contentOf(await load(change(text)))).toEqual(contentOf(await read(text)));
  });

  test('reads the same a byte at a time', async () => {
    const trace = await read(text, 1);
    expect(contentOf(trace)).toEqual(contentOf(await read(text)));
    expect([isComplete(trace), trace.problems]).toEqual([true, []]);
  });

  test('survives any edits, with every invariant of the store kept', async () => {
    const noise = fc.constantFrom(
      ...'{}[]",:\\\n\0()-.e9 ',
      '99999999999999999999',
      '1e999',
      '"ph":"B"',
      '__proto__',
      '\xff',
    );
    const edit = fc.tuple(
      fc.nat(text.length),
      fc.nat(30),
      fc.oneof(
        noise,
        fc.nat(text.length).map((at) => text.slice(at, at + 120)),
      ),
    );
    const property = fc.asyncProperty(
      fc.array(edit, { maxLength: 8 }),
      fc.integer({ min: 50, max: 5000 }),
      async (edits, chunkBytes) => {
        const edited = edits.reduce(
          (old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut),
          text,
        );
        const trace = await read(Buffer.from(edited, 'latin1'), chunkBytes).catch((error) => {
          if (!(error instanceof UserError)) throw error;
        });
        if (trace === undefined) return;
        expect(trace.end).not.toBeNull();
        JSON.parse([...exportTrace(trace, 'chrome')].join(''));
      },
    );
    await fc.assert(property, { seed: 5, numRuns: Number(process.env.FUZZ_RUNS ?? 150) });
  });
});

describe('a file cut short opens as far as it goes, and says so', () => {
  test('an object of events, at any byte', async () => {
    const text = fixture('kineto.json').trimEnd();
    let commands = 0;
    for (let length = text.indexOf('"ph"'); length < text.length; length += 7) {
      const trace = await read(text.slice(0, length));
      expect([trace.cutShort, trace.problems.length]).toEqual([true, 1]);
      expect(trace.commands.count).toBeGreaterThanOrEqual(commands);
      commands = trace.commands.count;
    }
    expect(commands).toBe(4);
  });

  test.for([
    ['onednn.log', 'exec,gpu:0,elt', 2],
    ['onednn.log', 'beta:0,16,0.125\nonednn_ver', 2],
    ['cldnn-in-order.log', 'lws: (16, 8), deps: (1', 1],
    ['intercept-calls.log', 'local_work_size = < 8 x 8 >', 1],
    ['intercept-calls.log', 'EnqueueCounter: 1\n', 2],
    ['intercept-trace.json', '"name":"blur"', 2],
    ['libxsmm.log', '8x8x8 max_threads 4', 0],
  ])('%s after %j', async ([name, last, commands]) => {
    const text = fixture(name);
    const trace = await read(text.slice(0, text.indexOf(last) + last.length));
    expect([trace.cutShort, trace.commands.count]).toEqual([true, commands]);
  });

  test('gzip', async () => {
    const lines = Array.from(
      { length: 20_000 },
      (_, at) => `[${at + 1}] k${at}, gws: (1), lws: (1), deps: ()\n`,
    );
    const packed = gzipSync(lines.join(''));
    const trace = await load(packed.subarray(0, packed.length / 2));
    expect(trace.commands.count).toBeGreaterThan(9000);
    expect(trace.problems).toEqual([
      { line: null, message: expect.stringContaining('compressed data is cut short') },
    ]);
  });

  test('but a bare array may stay open, with or without a comma', async () => {
    const text = fixture('intercept-trace.json');
    for (const end of ['', ',\n'])
      expect(contentOf(await read(text.replace(/\n]\n$/, end)))).toEqual(contentOf(await read(text)));
  });
});

describe('a damaged line is skipped and shown with its number', () => {
  const damaged = (text, numbers, damage) =>
    text
      .split('\n')
      .map((line, at) => (numbers.includes(at + 1) ? damage(line) : line))
      .join('\n');

  test.for([
    ['onednn.log', [8, 10], 1],
    ['cldnn-in-order.log', [25], 4],
    ['intercept-calls.log', [7], 4],
    ['libxsmm.log', [3], 0],
    ['intercept-trace.json', [13, 14], 2],
    ['kineto.json', [76], 3],
    ['kineto.json', [79], 3],
  ])('%s, lines %j', async ([name, lines, commands]) => {
    const trace = await read(damaged(fixture(name), lines, (line) => line.slice(0, line.length * 0.45)));
    expect(trace.problems.map(({ line }) => line)).toEqual(lines);
    expect([trace.commands.count, isComplete(trace)]).toEqual([commands, true]);
  });

  test('an event cut at any byte costs only itself', async () => {
    const event =
      '{"ph":"X","cat":"kernel","name":"k","ts":1,"dur":2,"args":{"grid":[1,2,3],"dims":[[4],"]"],"a":{"b":"c"}}},';
    for (let length = 1; length < event.length - 1; length++) {
      const trace = await read(
        `{"traceEvents":[\n${event}\n${event.slice(0, length)}\n${event}\n${event}\n${event.slice(0, -1)}\n]}`,
      );
      expect([length, trace.commands.count, trace.cutShort, trace.problems.map(({ line }) => line)]).toEqual([
        length,
        4,
        false,
        [3],
      ]);
    }
  });

  test('a damaged last event does not make the file cut', async () => {
    const trace = await read('{"traceEvents":[{"ph":"i","ts":1},\n{"ph":"i","ts":#}\n],"name":"x"}');
    expect([trace.spans.count, trace.cutShort, trace.problems.length]).toEqual([1, false, 1]);
  });

  test("a program's output inside an event costs nothing else", async () => {
    const text = fixture('kineto.json');
    const mixed = damaged(text, [7, 77], (line) => `[INFO] step 7, {'loss': 0.5}\n${line}`);
    for (const chunkBytes of [1, 1e6]) {
      const trace = await read(mixed, chunkBytes);
      expect(trace.problems.map(({ line }) => line)).toEqual([7, 78]);
      expect({ ...contentOf(trace), problems: [] }).toEqual(contentOf(await read(text)));
    }
  });

  test('a stray line between events', async () => {
    const text = fixture('intercept-trace.json');
    const trace = await read(damaged(text, [4], (line) => `[warning] low memory\n${line}`));
    expect([trace.commands.count, trace.problems.map(({ line }) => line)]).toEqual([4, [4]]);
  });

  test('past a thousand they are only counted', async () => {
    const { problems } = await read('onednn_verbose,exec\n'.repeat(1500));
    expect([problems.length, problems.at(-1).count]).toEqual([1001, 500]);
  });
});

describe('prefixes on the lines of JSON', () => {
  const events = [
    { args: { dims: [1, 2] }, ph: 'X', name: 'a', ts: 1, dur: 2 },
    { ph: 'i', name: 'b', ts: 5 },
  ];
  const pretty = JSON.stringify(events, null, 1);

  test.for([
    ['line numbers', pretty.replace(/^/gm, (_, at) => `${String(at).padStart(6)}\t`)],
    ['a rank, and a last line with nothing else', `${prefixed('[rank0]:')(pretty)}\n[rank0]:`],
    ['none on empty lines', prefixed('a | ')(pretty.replaceAll('\n', '\n\n'))],
    ['a label on one line only', `Trace {"traceEvents":${pretty}}`],
    ['a byte order mark', `\ufeff{"traceEvents":${pretty}}`],
  ])('%s, in chunks of any size', async ([, text]) => {
    for (const chunkBytes of [1, 7, 1e6])
      expect(contentOf(await read(text, chunkBytes))).toEqual(contentOf(await read(pretty)));
  });

  test("are left out of an event's text", async () => {
    const path = join(scratchFolder(), 'log');
    writeFileSync(path, prefixed('12:00:01 | ')(pretty));
    const offset = (await loadTrace([path])).spans.textOffset[0];
    expect(JSON.parse(await readRecordText({ texts: [{ path }] }, offset))).toEqual(events[0]);
  });
});

test.for([
  ['', 'is empty'],
  [' \n', 'is empty'],
  ['{"name": "queuescope"}', 'not in a format'],
  [gzipSync('hello'), 'not in a format'],
])('%j gets a message that lists what is read', async ([content, cause]) => {
  await expect(load(content)).rejects.toThrow(
    new RegExp(`${cause}.*\\n.*Chrome.*oneDNN.*clDNN.*Intercept.*libxsmm.*qscope`),
  );
});
