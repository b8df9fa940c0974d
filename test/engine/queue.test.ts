import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  cacheLog,
  commandNames,
  dependenciesOf,
  recordedEngine,
  rowsFlagged,
  rowsOf,
} from './recorded-engine.ts';
import { Recorder } from '../../gpu/recorder/recorder.ts';
import { CommandFlag, SpanKind, SyncKind } from '../../trace/model/kinds.ts';
import { scratchFolder } from '../support/environment.ts';
import { elementwise, kernelsOf, sources, wordsOf } from './kernels.mjs';

async function setUp(options = {}) {
  const { engine, trace } = await recordedEngine(options);
  const kernels = kernelsOf(engine);
  const buffers = ['a', 'b', 'c'].map((label) => engine.buffer({ bytes: 8 }, { label }));
  const bump = (buffer, waitFor?) => engine.run(kernels.bump, { bindings: [buffer], workgroups: 1, waitFor });
  return { engine, trace, kernels, buffers, bump };
}

describe('transfers', () => {
  test('move ranges, odd lengths, shared memory and large data', async () => {
    const { engine } = await setUp();
    const odd = engine.buffer(Uint8Array.of(1, 2, 3, 4, 5, 6, 7));
    engine.write(odd, Uint8Array.of(9, 9, 9), { offset: 4 });
    expect([...new Uint8Array(await engine.read(odd, { bytes: 6 }))]).toEqual([1, 2, 3, 4, 9, 9]);

    const data = new Uint32Array(new SharedArrayBuffer(400_000)).map((_, i) => i);
    const large = engine.buffer(data.subarray(1));
    const small = engine.buffer(new Uint32Array(new SharedArrayBuffer(16)).fill(7));
    engine.copy(large, small, { sourceOffset: 399_988, targetOffset: 4 });
    engine.clear(small, { bytes: 4 });
    expect(await wordsOf(engine, small)).toEqual([0, 99_998, 99_999, 7]);
    expect((await engine.read(engine.buffer({ bytes: 0 }))).byteLength).toBe(0);
  });

  test('more values and uploads than one submit carries all arrive', async () => {
    const { engine } = await setUp({ order: 'waves' });
    const data = new Uint32Array(16_000);
    const buffers = Array.from({ length: 12 }, (_, index) => engine.buffer(data.fill(index)));
    const lastWords = await Promise.all(
      buffers.map(async (buffer) => (await wordsOf(engine, buffer)).at(-1)),
    );
    expect(lastWords).toEqual(buffers.map((_, index) => index));
  });
});

describe('kernels', () => {
  test('take bindings in several groups, with or without the unused ones, and uniforms either way', async () => {
    const { engine } = await setUp();
    const kernel = engine.kernel({
      entryPoint: 'second',
      constants: { scale: 10 },
      code: `override scale = 1u;
        @group(0) @binding(0) var<storage> unused: array<u32>;
        @group(2) @binding(5) var<storage, read_write> out: array<u32>;
        @group(1) @binding(3) var<uniform> y: u32;
        @group(1) @binding(1) var<uniform> x: u32;
        @compute @workgroup_size(1) fn first() { out[0] = unused[0]; }
        @compute @workgroup_size(1) fn second() { out[0] += x * scale + y; }`,
    });
    const [out, y] = [engine.buffer({ bytes: 4 }), engine.buffer(Uint32Array.of(3))];
    engine.run(kernel, { bindings: [Uint32Array.of(2), y, out], workgroups: [1, 1] });
    engine.run(kernel, { bindings: [out, y, Uint32Array.of(100), out], workgroups: 1 });
    engine.run(kernel, { bindings: [y, y, out], workgroups: 0 });
    expect(kernel.name).toBe('second');
    expect(await wordsOf(engine, out)).toEqual([23 + 130]);
  });

  test.each(['out-of-order', 'waves'])('get the exact bytes of any kind of value: %s', async (order) => {
    const { engine, kernels, buffers } = await setUp({ order });
    const bits = Uint32Array.of(0, 0xffa0_0001).buffer;
    for (const value of [
      new Float32Array(bits, 4),
      new Int32Array(bits, 4),
      new DataView(bits, 4),
      Buffer.from(bits, 4),
    ]) {
      engine.run(kernels.fill, { bindings: [buffers[0], value], workgroups: 1 });
      expect(await wordsOf(engine, buffers[0])).toEqual([0xffa0_0001, 0xffa0_0002]);
    }
  });

  test('outlive their place in the pipeline cache', async () => {
    const { engine, trace, buffers, bump } = await setUp({ pipelineCacheCapacity: 1 });
    bump(buffers[0]);
    expect(await wordsOf(engine, buffers[0])).toEqual([1, 1]);
    expect(cacheLog(trace(), 'pipelines').filter((line) => line.startsWith('miss bump'))).toHaveLength(2);
  });
});

describe('events', () => {
  test.each(['in-order', 'out-of-order', 'waves'])(
    'a user event holds back only its dependants: %s',
    async (order) => {
      const {
        engine,
        trace,
        kernels,
        buffers: [a, b, c],
        bump,
      } = await setUp({ order });
      const gate = engine.userEvent();
      const held = bump(a, [gate]);
      const heldByData = engine.run(kernels.double, { bindings: [a, b], workgroups: 1 });
      await bump(c);
      expect([held.status, heldByData.status, engine.stats().waiting]).toEqual(['pending', 'pending', 2]);
      gate.complete();
      await heldByData;
      expect([gate.status, held.status]).toEqual(['complete', 'complete']);
      expect(await wordsOf(engine, b)).toEqual([2, 2]);
      expect(commandNames(trace())).toEqual(['bump', 'bump', 'double', 'readback b']);
    },
  );

  test('markers are commands, groups are not, and finished commands still get edges', async () => {
    const {
      engine,
      trace,
      buffers: [a, b, c],
      bump,
    } = await setUp();
    const group = engine.group([bump(a), engine.group([bump(b)])]);
    expect(group.status).toBe('pending');
    await group;
    expect([group.status, engine.marker([]).status]).toEqual(['complete', 'complete']);
    await bump(c, [engine.marker([group], 'both done')]);
    expect(commandNames(trace())).toEqual(['bump', 'bump', 'both done', 'bump']);
    expect([dependenciesOf(trace(), 2), dependenciesOf(trace(), 3)]).toEqual([[0, 1], [2]]);
  });

  test('work is submitted without being waited for', async () => {
    const { buffers, bump } = await setUp({ order: 'waves' });
    const event = bump(buffers[0]);
    await vi.waitFor(() => expect(event.status).toBe('complete'), { timeout: 30_000 });
  });

  test('submits and waits are recorded with their spans, targets and lines', async () => {
    const { engine, trace, buffers, bump } = await setUp();
    const event = bump(buffers[0]);
    engine.flush();
    bump(buffers[1]);
    await engine.wait([event]);
    await engine.finish();
    const { syncs, syncTargets, spans, commands, strings } = trace();
    const waits = rowsOf(syncs).filter((row) => syncs.kind[row] === SyncKind.wait);
    expect(
      rowsOf(syncs)
        .filter((row) => !waits.includes(row))
        .map((row) => syncs.after[row]),
    ).toEqual([0, 1]);
    expect(waits.map((row) => strings[spans.name[syncs.span[row]]])).toEqual(['wait', 'finish']);
    expect(rowsOf(syncTargets).map((row) => syncTargets.command[row])).toEqual([0, 1]);
    expect(spans.kind[commands.launch[0]]).toBe(SpanKind.api);
    expect(spans.durationUs[commands.launch[0]]).toBeGreaterThan(0);
    expect(strings[commands.location[0]]).toMatch(/\.test\.ts:\d+$/);
  });
});

describe('passes and times', () => {
  async function twoChains(options) {
    const {
      engine,
      trace,
      buffers: [a, b],
      bump,
    } = await setUp(options);
    for (const buffer of [a, b, a, b]) bump(buffer);
    await engine.close();
    return trace();
  }

  test('kernels between two barriers share a pass, though Dawn adds barriers of its own', async () => {
    const trace = await twoChains({ timing: 'off' });
    expect(rowsFlagged(trace, CommandFlag.startsPass)).toEqual([0, 2]);
    expect(rowsFlagged(trace, CommandFlag.barrier)).toEqual([2]);
    expect(rowsFlagged(trace, CommandFlag.runtimeBarrier)).toEqual([0, 1, 2, 3]);
    expect(trace.commands.durationUs[0]).toBeNaN();
  });

  test('a wave has its transfers first, and then its kernels by pipeline', async () => {
    const { engine, trace, kernels, buffers, bump } = await setUp({ order: 'waves' });
    bump(buffers[0]);
    engine.run(kernels.fill, { bindings: [buffers[1], Uint32Array.of(1)], workgroups: 1 });
    engine.buffer(Uint32Array.of(1));
    bump(buffers[2]);
    await engine.finish();
    expect(commandNames(trace())).toEqual(['upload', 'bump', 'bump', 'fill']);
    expect(rowsFlagged(trace(), CommandFlag.startsPass)).toEqual([1]);
  });

  test('every barrier ends a pass, until a loop that never yields has piled them up, which is noted', async () => {
    const { engine, trace, buffers, bump } = await setUp({ timing: 'off', adapter: 'null' });
    const barrierNote = { topic: 'barriers', message: expect.stringContaining('ended no pass') };
    // Each kernel begins a pass of its own, so those that a submit would begin are among them.
    for (let count = 0; count < 50_000; count++) bump(buffers[0]);
    const passes = () => rowsFlagged(trace(), CommandFlag.startsPass).length;
    expect([engine.stats().barriers, passes(), trace().lacks]).toEqual([
      49_999,
      50_000,
      expect.not.arrayContaining([barrierNote]),
    ]);
    for (let count = 0; count < 220_000; count++) bump(buffers[0]);
    expect(passes()).toBeLessThan(263_000);
    expect(trace().lacks).toContainEqual(barrierNote);
  });

  test('a timed loop that never yields does not pile up passes, says so, and is timed finely once it yields', async () => {
    const { trace, buffers, bump } = await setUp({
      timing: 'kernel',
      adapter: 'null',
      order: 'in-order',
    });
    for (let count = 0; count < 270_000; count++) bump(buffers[0]);
    const passes = rowsFlagged(trace(), CommandFlag.startsPass).length;
    expect(passes).toBeLessThan(263_000);
    expect(trace().lacks).toMatchObject([{ message: expect.stringContaining('engine.ready()') }]);
    await new Promise(setImmediate);
    for (let count = 0; count < 10; count++) bump(buffers[0]);
    expect(rowsFlagged(trace(), CommandFlag.startsPass)).toHaveLength(passes + 10);
  });

  test('a timed pass of several kernels says so', async () => {
    expect(rowsFlagged(await twoChains({ timing: 'pass' }), CommandFlag.timesWholePass)).toEqual([0, 2]);
  });

  test('each timed kernel runs after its call, after the one before, and before the wait for it ends', async () => {
    const { engine, trace, buffers, bump } = await setUp({ timing: 'kernel' });
    for (let count = 0; count < 5000; count++) bump(buffers[0]);
    await engine.close();
    const closedUs = performance.now() * 1000;
    const { startUs, durationUs, enqueueUs } = trace().commands;
    const misplaced = rowsOf(trace().commands).filter((row) => {
      const earliestUs = Math.max(
        enqueueUs[row],
        row === 0 ? 0 : startUs[row - 1] + durationUs[row - 1] - 0.01,
      );
      return !(
        durationUs[row] > 0 &&
        startUs[row] >= earliestUs &&
        startUs[row] + durationUs[row] < closedUs
      );
    });
    expect([trace().commands.count, misplaced]).toEqual([5000, []]);
  });

  test('a kernel ends before the wait for it does, though the clocks have drifted apart', async () => {
    const { engine, trace, buffers, bump } = await setUp({ timing: 'kernel' });
    await bump(buffers[0]);
    await vi.waitFor(() => expect(trace().timings.count).toBe(1), { timeout: 30_000 });
    const nowUs = () => performance.now() * 1000 - 5000;
    const clock = vi.spyOn(Recorder.prototype, 'nowUs').mockImplementation(nowUs);
    onTestFinished(() => clock.mockRestore());
    await bump(buffers[0]);
    const waitedUs = nowUs();
    await vi.waitFor(() => expect(trace().timings.count).toBe(2), { timeout: 30_000 });
    await engine.close();
    expect(trace().commands.startUs[1] + trace().commands.durationUs[1]).toBeLessThan(waitedUs);
  });

  test('the null backend gets no times, and its readings are flagged', async () => {
    const trace = await twoChains({ timing: 'kernel', adapter: 'null' });
    expect(rowsFlagged(trace, CommandFlag.badTiming)).toEqual([0, 1, 2, 3]);
    expect(trace.commands.durationUs[0]).toBeNaN();
  });
});

describe('the buffer pool', () => {
  test('gives reused memory zeros, its own length and no history', async () => {
    const { engine, trace } = await setUp();
    engine.release(engine.buffer(new Uint32Array(12).fill(9)));
    const reused = engine.buffer({ bytes: 40 });
    const kernel = engine.kernel(elementwise('length', [], 'out[i] += arrayLength(&out);'));
    engine.run(kernel, { bindings: [reused], workgroups: 1 });
    expect(await wordsOf(engine, reused)).toEqual([10, 10, 10, 10, 0, 0, 0, 0, 0, 0]);
    expect(cacheLog(trace(), 'buffer pool').slice(3)).toEqual(['miss 48 B', 'return 48 B', 'hit 48 B']);
    expect(dependenciesOf(trace(), 1)).toEqual([]);
  });

  test("shows nothing of an earlier buffer in an empty one's single word", async () => {
    const { engine, kernels, buffers } = await setUp();
    engine.release(engine.buffer(Uint32Array.of(9)));
    engine.run(kernels.double, { bindings: [engine.buffer(new Uint32Array()), buffers[0]], workgroups: 1 });
    expect((await wordsOf(engine, buffers[0]))[0]).toBe(0);
  });

  test('gives each turn of a loop the same memory, so that its bind groups hit', async () => {
    const { engine, trace, kernels } = await setUp();
    for (let turn = 0; turn < 5; turn++) {
      const buffers = Array.from({ length: 5 }, () => engine.buffer({ bytes: 64 }));
      engine.run(kernels.double, { bindings: buffers.slice(0, 2), workgroups: 1 });
      for (const index of [1, 3, 0, 4, 2]) engine.release(buffers[index]);
    }
    expect(cacheLog(trace(), 'bind groups').filter((line) => line.startsWith('miss'))).toHaveLength(1);
  });

  test('keeps memory from reuse until its commands are issued, and frees it on request', async () => {
    const { engine, trace, buffers, bump } = await setUp();
    const gate = engine.userEvent();
    bump(buffers[0], [gate]);
    engine.release(buffers[0]);
    expect(engine.stats()).toMatchObject({ liveBytes: 48, idleBytes: 0 });
    gate.complete();
    expect(engine.stats()).toMatchObject({ liveBytes: 32, idleBytes: 16 });
    await engine.releasePendingMemory();
    expect(engine.stats()).toEqual({ liveBytes: 32, idleBytes: 0, waiting: 0, inFlight: 0, barriers: 0 });
    expect([...trace().allocations.deltaBytes.subarray(0, trace().allocations.count)]).toEqual([
      16, 16, 16, -16,
    ]);
  });
});

describe('options', () => {
  test('the in-flight limit is kept, and ready waits for room', async () => {
    const { engine, trace, buffers, bump } = await setUp({ inFlightLimit: 4 });
    for (let count = 0; count < 50; count++) bump(buffers[0]);
    expect(engine.stats()).toMatchObject({ inFlight: 4, waiting: 46 });
    await engine.ready();
    expect(engine.stats().waiting).toBeLessThan(8);
    await engine.finish();
    expect(trace().commands.count).toBe(50);
    expect(Math.max(...trace().counters.value.subarray(0, trace().counters.count))).toBe(4);
  });

  test('single-kernel mode runs only that kernel', async () => {
    const {
      engine,
      trace,
      kernels,
      buffers: [a, b],
      bump,
    } = await setUp({ onlyKernel: 'bump' });
    await engine.run(kernels.fill, { bindings: [a, Uint32Array.of(5)], workgroups: 1 });
    bump(b);
    expect([await wordsOf(engine, a), await wordsOf(engine, b)]).toEqual([
      [0, 0],
      [1, 1],
    ]);
    expect(commandNames(trace())).not.toContain('fill');
  });

  test('meaningful names come from the spans around a run', async () => {
    const { engine, trace, buffers, bump } = await setUp({ meaningfulNames: true });
    engine.span('layer 1', () => engine.span('bump', () => bump(buffers[0])));
    await bump(buffers[0]);
    expect(commandNames(trace())).toEqual(['layer 1/bump', 'bump']);
  });

  test('shader sources are dumped inside the folder, whatever their names', async () => {
    const folder = join(scratchFolder(), 'shaders');
    const { engine } = await recordedEngine({ dumpShadersTo: folder });
    engine.kernel({ ...sources.bump, name: '../my kernel' });
    const [file, ...others] = readdirSync(folder);
    expect([file, others]).toEqual([expect.stringMatching(/^_my_kernel-\w+\.wgsl$/), []]);
    expect(readFileSync(join(folder, file), 'utf8')).toBe(sources.bump.code);
  });

  test('the recording says how the engine was set up', async () => {
    const { trace } = await recordedEngine({ order: 'waves', adapter: 'low-power' });
    expect(trace().info).toMatchObject({ order: 'waves', barriers: 'engine', dependencies: 'complete' });
    expect(trace().properties).toContainEqual({
      section: 'Engine configuration',
      key: 'power preference',
      value: 'low-power',
    });
  });
});
