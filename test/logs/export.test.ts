import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportTrace } from '../../trace/export/export-trace.ts';
import { microsecondsText } from '../../trace/export/text-chunks.ts';
import { CommandFlag, CommandKind, SpanKind, TrackKind } from '../../trace/model/kinds.ts';
import {
  barriersOf,
  column,
  commandsOf,
  edgesOf,
  fixture,
  fixtureNames,
  fixturePath,
  read,
} from '../readers/support.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceFrom } from '../support/traces.ts';

const exported = (trace, format) => [...exportTrace(trace, format)].join('');

/** An upload, a kernel that needs it, a barrier, and a kernel that needs both. */
function engineRun({ order = 'out-of-order', name = 'scale' } = {}) {
  return traceFrom((writer) => {
    writer.note({ type: 'info', info: { order, barriers: 'engine', dependencies: 'complete' } });
    writer.note({ type: 'property', section: 'Engine info', key: 'max work group size', value: '256' });
    const track = writer.addTrack(TrackKind.queue, 'queue', 'device');
    const thread = writer.addTrack(TrackKind.thread, 'main', 'host');
    const program = writer.programs.append({ localX: 64, localY: 1, localZ: 1 });
    const kernel = { track, program, name: writer.intern(name), groupsX: 2, groupsY: 1, groupsZ: 1 };
    writer.commands.append({ track, kind: CommandKind.upload, name: writer.intern('input'), bytes: 12 });
    writer.commands.append({ ...kernel, startUs: 0.1 + 0.2, durationUs: 2, launch: 0 });
    writer.commands.append({ ...kernel, flags: CommandFlag.barrier, startUs: 812.4, durationUs: 21.3 });
    for (const [from, to] of [
      [0, 1],
      [1, 2],
      [0, 2],
    ])
      writer.edges.append({ from, to });
    // Two awaits that overlap without nesting.
    for (const startUs of [-5, 0])
      writer.spans.append({ track: thread, kind: SpanKind.wait, startUs, durationUs: 10 });
    writer.allocations.append({ resource: writer.resources.append({}), timeUs: 0, deltaBytes: 12 });
    writer.syncTargets.append({ sync: writer.syncs.append({ kind: 1, after: 2 }), command: 2 });
  });
}

test('jsonl has one command a line, with null for what is unknown', () => {
  expect(exported(engineRun(), 'jsonl').split('\n')).toEqual([
    '{"stamp":1,"kind":"upload","name":"input","deps":[],"barrier":false,"startUs":null,"durationUs":null}',
    '{"stamp":2,"kind":"kernel","name":"scale","deps":[1],"barrier":false,"startUs":0.3,"durationUs":2}',
    '{"stamp":3,"kind":"kernel","name":"scale","deps":[1,2],"barrier":true,"startUs":812.4,"durationUs":21.3}',
    '',
  ]);
});

test.for([
  ['scale', 'scale'],
  ['f<a, "b">', '"f<a, ""b"">"'],
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-2', "'-2"],
  ['\t+2', '"\'\t+2"'],
])('csv writes the name %j as %j', ([name, cell]) => {
  expect(exported(engineRun({ name }), 'csv').split('\r\n')[3]).toBe(
    `3,kernel,${cell},device,queue,1 2,true,,812.4,21.3,,`,
  );
});

test('times are written to the nanosecond, as the shortest number', () => {
  const property = fc.property(
    fc.integer({ min: -1e15, max: 1e15 }),
    fc.constantFrom(1, 1e6, 1e12),
    (ns, divisor) => {
      const us = Math.trunc(ns / divisor) / 1000;
      expect(microsecondsText(us)).toBe(String(us));
    },
  );
  fc.assert(property, { seed: 1 });
});

test('csv tells spreadsheets that it is UTF-8 when that matters', () => {
  expect(exported(engineRun({ name: 'flöw' }), 'csv')).toMatch(/^\ufeffstamp,/);
  expect(exported(engineRun(), 'csv')).toMatch(/^stamp,/);
});

describe('cldnn', () => {
  test.for(['cldnn-in-order.log', 'cldnn-out-of-order.log'])('%s comes back line for line', async (name) => {
    const plain = fixture(name)
      .replace('(unk)', '()')
      .replace('(1, 1)', '(1)')
      .replace('[0] Wait for event: 5\n', '');
    expect(exported(await read(plain), 'cldnn')).toBe(plain);
  });

  test('out of order, barriers take a stamp and dependencies are not printed', () => {
    const [header, info, body] = exported(engineRun(), 'cldnn').split('\n\n');
    expect(header).toMatch(/^Engine configuration:\n {4}profiling: true\n[^]* {4}out-of-order: true\n/);
    expect(info).toMatch(/^Engine info:\n[^]* {4}core frequencey: \n {4}max work group size: 256\n/);
    expect(body.split('\n')).toEqual([
      '[2] scale, gws: (128, 1, 1), lws: (64, 1, 1), deps: ()',
      '[3] Barrier',
      '[4] scale, gws: (128, 1, 1), lws: (64, 1, 1), deps: ()',
      '[0] Wait for events: (4)',
      '',
    ]);
  });

  test('in order, it reads back with its edges, whatever a name holds', async () => {
    const trace = await read(
      exported(engineRun({ order: 'in-order', name: 'a\n[7] Barrier, gws: (1), deps: (é' }), 'cldnn'),
    );
    expect(commandsOf(trace)).toEqual([
      'marker Marker',
      ...Array(2).fill('kernel a (7) Barrier, gws: (1), deps: (é'),
    ]);
    expect(edgesOf(trace)).toEqual(['0>1', '0>2', '1>2']);
    expect([barriersOf(trace), trace.problems]).toEqual([[], []]);
  });
});

describe('chrome', () => {
  test('has flows and counters, no negative times, and no slices that cross on one row', () => {
    const { traceEvents } = JSON.parse(exported(engineRun(), 'chrome'));
    const having = (ph, cat) => traceEvents.filter((event) => event.ph === ph && (!cat || event.cat === cat));
    expect([
      having('s', 'dependency').length,
      having('f', 'dependency').length,
      having('f', 'ac2g').length,
    ]).toEqual([3, 3, 1]);
    expect(having('C')).toMatchObject([{ name: 'Device memory', args: { bytes: 12 } }]);
    expect(having('X', 'wait').map(({ ts }) => ts)).toEqual([0, 5]);
    expect(new Set(having('X', 'wait').map(({ tid }) => tid)).size).toBe(2);
  });

  test.for(fixtureNames)('%s reads back with the same work, and no invented times', async (name) => {
    const trace = await read(fixture(name));
    const back = await read(exported(trace, 'chrome'));
    for (const factsOf of [commandsOf, edgesOf, barriersOf])
      expect(factsOf(back).toSorted()).toEqual(factsOf(trace).toSorted());
    for (const time of ['startUs', 'durationUs']) {
      const rounded = ({ commands }) => column(commands, time).map((us) => us.toFixed(3));
      expect(rounded(back)).toEqual(rounded(trace));
    }
    expect([back.info.dependencies, back.problems]).toEqual([trace.info.dependencies, []]);
  });
});

describe('queuescope export', () => {
  test('converts standard input to standard output, and warns of damage', async () => {
    const input = Buffer.from(`${fixture('cldnn-in-order.log')}[6] half\n`);
    const { status, stdout, stderr } = await runCli(['export', '-', '--format', 'jsonl', '-o', '-'], {
      input,
    });
    expect([status, stdout.trim().split('\n').length]).toEqual([0, 5]);
    expect(stderr).toContain('damaged');
  });

  test('leaves the output as it was when the input is bad, and never overwrites the input', async () => {
    const folder = scratchFolder();
    const [log, output] = ['a.log', 'out.csv'].map((name) => join(folder, name));
    writeFileSync(log, 'nothing known');
    writeFileSync(output, 'old');
    for (const format of ['csv', 'qscope']) {
      expect((await runCli(['export', log, '--format', format, '-o', output])).status).toBe(1);
    }
    const { stderr } = await runCli(['export', log, '--format', 'csv', '-o', join(folder, '.', 'a.log')]);
    expect(stderr).toContain('also the input');
    expect([readFileSync(output, 'utf8'), readdirSync(folder)]).toEqual(['old', ['a.log', 'out.csv']]);
    expect(
      (await runCli(['export', fixturePath('onednn.log'), '--format', 'csv', '-o', output])).status,
    ).toBe(0);
    expect(readFileSync(output, 'utf8')).toMatch(/^stamp,kind,name/);
  });
});
