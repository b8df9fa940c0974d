import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { CommandKind, SpanKind, SyncKind, TrackKind } from '../../trace/model/kinds.ts';
import {
  cacheHistory,
  describeCommands,
  describeEdges,
  kernelsOf,
  memoryChanges,
  rowsOf,
} from './support/rows.ts';
import { runCaptured } from './support/run-program.ts';

const capture = (name, host) => runCaptured({ path: `test/capture/programs/${name}.mjs`, host });

test('dependencies follow the order of submission, and say when they are avoidable', async () => {
  expect(describeEdges((await capture('dependencies', 'node')).trace)).toEqual([
    'encoded last > encoded first: readAfterWrite on chain',
    'encoded last > recycle: writeAfterWrite on chain (bufferReuse)',
    'encoded first > recycle: writeAfterRead on chain (bufferReuse)',
    'left > right: writeAfterWrite on halves (disjointRanges)',
    'right > across: readAfterWrite on halves',
    'first look > second look: readAfterWrite on weights (neverWritten)',
    'clearBuffer > scatter: writeAfterWrite on histogram',
    'scatter > accumulate: readAfterWrite on histogram',
  ]);
});

test.each(['node', 'page'])('a render pass is one timed command, in %s', async (host) => {
  const { result, trace } = await capture('drawing', host);
  expect(result).toEqual([1, 2, 3, 4, 1, 2, 3, 4]);
  expect([trace.errors, trace.lacks]).toEqual([[], []]);
  expect(describeCommands(trace)).toEqual([
    'upload writeTexture 4',
    'kernel make corners',
    'render triangle',
    'render overlay',
    'copy copyTextureToBuffer 8',
    'readback copyBufferToBuffer 8',
    ...(host === 'page' ? ['render video', 'render caption'] : []),
  ]);
  expect(describeEdges(trace)).toEqual([
    'writeTexture > triangle: readAfterWrite on paint',
    'make corners > triangle: readAfterWrite on corners',
    'triangle > overlay: readAfterWrite on picture',
    'overlay > copyTextureToBuffer: readAfterWrite on picture',
    'copyTextureToBuffer > copyBufferToBuffer: readAfterWrite on pixels',
    ...(host === 'page'
      ? ['make corners > video: readAfterWrite on corners', 'video > caption: readAfterWrite on canvas']
      : []),
  ]);
  const commands = rowsOf(trace, 'commands');
  expect(JSON.parse(commands[2].detail)).toEqual({ draws: 2 });
  expect(commands.slice(1).filter(({ durationUs }) => !(durationUs >= 0))).toEqual([]);
  expect(rowsOf(trace, 'resources')[0]).toMatchObject({ label: 'paint', bytes: 4 * (16 + 4 + 1) });
});

test.each(['node', 'page'])(
  'descriptors and numbers are read as the runtime reads them, in %s',
  async (host) => {
    const { result, trace } = await capture('loose-calls', host);
    expect([result, trace.errors, trace.lacks]).toEqual([[4], [], []]);
    expect(describeCommands(trace)).toEqual([
      ...Array(4).fill('kernel owned'),
      'upload writeBuffer 256',
      ...Array(2).fill('kernel look'),
      'copy copyTextureToBuffer 4',
      'readback copyBufferToBuffer 4',
    ]);
    expect(describeEdges(trace)).toEqual([
      ...Array(3).fill('owned > owned: readAfterWrite on counter'),
      ...Array(2).fill('writeBuffer > look: readAfterWrite on halves (disjointRanges)'),
      'owned > copyBufferToBuffer: readAfterWrite on counter',
    ]);
    expect(cacheHistory(trace, 'pipelines')).toBe('mMmmMm');
    expect(rowsOf(trace, 'resources').map(({ label }) => label)).toContain('labelled afterwards');
  },
);

test("a destroyed device's memory adds nothing to the next one's", async () => {
  const { trace } = await capture('device-ends', 'node');
  expect(memoryChanges(trace)).toEqual(['first 256', 'first -256', 'second 256']);
});

test('without timestamps, the compiles of one task in a page share a span', async () => {
  const { trace } = await runCaptured({ path: 'test/capture/programs/objects.mjs', host: 'page' }, 'off');
  expect(rowsOf(trace, 'spans').map(({ name }) => name)).toContain('Compile 2 pipelines');
});

describe.each(['node', 'worker'])('objects made in %s', (host) => {
  let trace;
  beforeAll(async () => void ({ trace } = await capture('objects', host)));

  test('are named by label, module label, or entry point and hash', () => {
    const kernels = kernelsOf(trace);
    expect(kernels.slice(0, 3).map(({ name }) => name)).toEqual([
      'its own',
      'from the module',
      expect.stringMatching(/^main [\da-f]{6}$/),
    ]);
    expect(kernels[2]).toMatchObject({ groupsX: 3, groupsY: 2, groupsZ: 1 });
    expect(rowsOf(trace, 'programs')[kernels[2].program]).toMatchObject({
      code: expect.stringContaining('a[0] += 1;'),
      entryPoint: 'main',
      localX: 4,
      localY: 3,
      localZ: 1,
    });
  });

  test('are misses, avoidable when made before, and their reuse is a hit', () => {
    expect(cacheHistory(trace, 'shaders')).toBe('mMh');
    expect(cacheHistory(trace, 'pipelines')).toBe('mMmhh');
    expect(cacheHistory(trace, 'bind groups')).toBe('mmmMh');
    // A page hears of the invalid buffer only after it has been counted.
    expect(cacheHistory(trace, 'buffers')).toBe(host === 'node' ? 'mMmhmm' : 'mMmhmmm');
    const compiles = rowsOf(trace, 'spans').filter(
      ({ kind, durationUs }) => kind === SpanKind.compile && durationUs > 0,
    );
    const names = compiles.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['Compile its own', 'Compile from the module']));
    expect(names).toContainEqual(expect.stringMatching(/^Compile main .* \(async\)$/));
  });

  test('give memory by label, and bytes up and down', () => {
    const url = 'https://example.com/weights.bin';
    expect(memoryChanges(trace).slice(0, 8)).toEqual([
      'scratch 256',
      'scratch -256',
      'data 256',
      `${url} 256`,
      ' 64',
      'staging 256',
      'staging -256',
      `${url} -256`,
    ]);
    expect(describeCommands(trace).filter((command) => !command.startsWith('kernel'))).toEqual([
      'upload writeBuffer 32',
      'upload writeBuffer 32',
      'upload mappedAtCreation 64',
      'readback copyBufferToBuffer 256',
      'readback copyBufferToBuffer 8',
    ]);
  });

  test('give waits with their targets, measures, errors and a queue for each device', () => {
    const spans = rowsOf(trace, 'spans');
    const syncs = rowsOf(trace, 'syncs');
    expect(syncs.filter(({ kind }) => kind === SyncKind.flush)).toHaveLength(3);
    const waits = rowsOf(trace, 'syncTargets').map(({ sync, command }) => [
      spans[syncs[sync].span].name,
      trace.commands.kind[command],
    ]);
    expect(waits).toEqual(
      ['mapAsync', 'onSubmittedWorkDone', 'mapAsync'].map((name) => [name, CommandKind.readback]),
    );
    expect(spans.filter(({ kind }) => kind === SpanKind.annotation).map(({ name }) => name)).toEqual([
      'before the device',
      'work',
    ]);
    expect(trace.errors.map(({ message }) => message)).toEqual([
      expect.stringContaining('usages must not be 0'),
    ]);
    expect(rowsOf(trace, 'tracks').filter(({ kind }) => kind === TrackKind.queue)).toHaveLength(2);
    const untimed = rowsOf(trace, 'commands').filter(({ durationUs }) => Number.isNaN(durationUs));
    expect(untimed.map(({ kind }) => kind)).toEqual(Array(3).fill(CommandKind.upload));
  });

  test.runIf(host === 'node')('point at the lines that made them', () => {
    const lineAt = (location) => {
      const [, file, line] = /(.*):(\d+)$/.exec(location);
      return readFileSync(file, 'utf8').split('\n')[line - 1];
    };
    const spans = rowsOf(trace, 'spans');
    expect(lineAt(spans.find(({ name }) => name === 'Compile its own').location)).toContain(
      "label: 'its own'",
    );
    expect(lineAt(spans.find(({ name }) => name.endsWith('(async)')).location)).toContain('PipelineAsync');
    expect(lineAt(spans.find(({ name }) => name === 'mapAsync').location)).toContain('.mapAsync(');
    expect(lineAt(rowsOf(trace, 'allocations')[0].location)).toContain('.createBuffer(');
    expect(lineAt(trace.errors[0].location)).toContain('.createBuffer(');
  });
});
