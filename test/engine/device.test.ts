// What differs on other drivers and systems, played on the real Dawn with their answers put in.
import { globals } from 'webgpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commandNames, recordedEngine, rowsOf } from './recorded-engine.ts';
import { BufferUsage, MAP_MODE_READ } from '../../gpu/device/buffer-usage.ts';
import { adapterFlagsFor, adapterOptionsFor, openAdapter } from '../../gpu/device/open-adapter.ts';
import { openDevice } from '../../gpu/device/open-device.ts';
import * as adapters from '../../gpu/device/describe-adapter.ts';
import { sources, wordsOf } from './kernels.mjs';

function spyOn(...args: Parameters<typeof vi.spyOn>) {
  const spy = vi.spyOn(...args);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

test('a limit that a driver leaves unbounded is asked for within range', async () => {
  const requiredLimits = [];
  const opened = await openAdapter();
  const adapter = {
    features: new Set(),
    limits: { maxBufferSize: 2 ** 64, maxComputeWorkgroupsPerDimension: 2 ** 32 - 1, maxVertexBuffers: 16 },
    requestDevice: async (descriptor) => (requiredLimits.push(descriptor.requiredLimits), { limits: {} }),
  };
  await openDevice({ ...opened, adapter });
  expect(requiredLimits).toEqual([
    { maxBufferSize: 2 ** 32 - 4, maxComputeWorkgroupsPerDimension: 2 ** 32 - 4 },
  ]);
});

test("Windows's software adapter is asked for by name, since D3D12 has no fallback adapter", () => {
  spyOn(process, 'platform', 'get').mockReturnValue('win32');
  expect([adapterFlagsFor('software'), adapterFlagsFor('auto'), adapterOptionsFor('software')]).toEqual([
    ['adapter=Microsoft Basic Render Driver'],
    [],
    { forceFallbackAdapter: false },
  ]);
});

test.runIf(process.platform === 'linux' && !process.env.VK_DRIVER_FILES)(
  'a search for the software adapter does not narrow later searches',
  async () => {
    expect((await openAdapter('software')).gpu).not.toBe((await openAdapter('auto')).gpu);
  },
);

test('on Metal, transfers get no times, and the recording says why', async () => {
  spyOn(adapters, 'describeAdapter').mockReturnValue({ name: 'M1', backend: 'metal', software: false });
  const { engine, trace } = await recordedEngine({ timing: 'kernel' });
  engine.run(engine.kernel(sources.bump), { bindings: [engine.buffer(Uint32Array.of(1))], workgroups: 1 });
  await engine.close();
  const { commands, lacks } = trace();
  expect(commandNames(trace()).filter((_, row) => commands.durationUs[row] >= 0)).toEqual(['bump']);
  expect(lacks).toMatchObject([{ topic: 'times', message: expect.stringContaining('Metal') }]);
});

test('a loop that never yields stays near the device, on few query sets, and loses no time', async () => {
  const createQuerySet = spyOn(globals.GPUDevice.prototype, 'createQuerySet');
  const { engine, trace } = await recordedEngine({ timing: 'kernel', order: 'waves' });
  const buffer = engine.buffer({ bytes: 4 });
  const kernel = engine.kernel(sources.bump);
  for (let count = 0; count < 65_536; count++) engine.run(kernel, { bindings: [buffer], workgroups: 0 });
  expect(engine.stats()).toMatchObject({ waiting: 0, inFlight: 16_384 });
  await engine.close();
  expect(createQuerySet.mock.calls.length).toBeLessThan(20);
  const { commands } = trace();
  expect(rowsOf(commands).filter((row) => commands.durationUs[row] >= 0)).toHaveLength(65_536);
});

test('a call that blocks on a slow device is recorded as a wait for the command before the fence', async () => {
  // The first look at the fence finds it pending, as on a device that is behind.
  spyOn(globals.GPUBuffer.prototype, 'mapState', 'get').mockReturnValueOnce('pending');
  const { engine, trace } = await recordedEngine({ adapter: 'null' });
  const buffer = engine.buffer({ bytes: 4 });
  for (let count = 0; count < 32_768; count++) engine.clear(buffer);
  const { syncs, syncTargets, spans, strings } = trace();
  const waits = rowsOf(syncTargets).map((row) => [
    strings[spans.name[syncs.span[syncTargets.sync[row]]]],
    syncTargets.command[row],
  ]);
  expect(waits).toEqual([['queue full', 16_383]]);
});

test('a loop that awaits ready needs no fence', async () => {
  const { engine } = await recordedEngine({ adapter: 'null' });
  const mapAsync = spyOn(globals.GPUBuffer.prototype, 'mapAsync');
  const buffer = engine.buffer({ bytes: 4 });
  for (let count = 1; count <= 40_000; count++) {
    engine.clear(buffer);
    if (count % 1000 === 0) await engine.ready();
  }
  expect(mapAsync).not.toHaveBeenCalled();
});

test('large uploads in a loop that never yields stay near the device too', async () => {
  const { engine } = await recordedEngine();
  const data = new Uint32Array(4 * 2 ** 20);
  const buffer = engine.buffer({ bytes: data.byteLength });
  for (let count = 1; count <= 32; count++) engine.write(buffer, data.fill(count, 0, 1));
  expect(engine.stats().inFlight).toBe(16);
  engine.copy(buffer, engine.scratch(4), { bytes: 4 });
  expect(await wordsOf(engine, engine.scratch(4))).toEqual([32]);
});

test('polling by hand swallows no rejection of a lost device', async () => {
  const opened = await openAdapter();
  const { device } = await openDevice(opened);
  const usage = BufferUsage.mapRead;
  const maps = [0, 1].map(() => device.createBuffer({ size: 4, usage }).mapAsync(MAP_MODE_READ));
  device.destroy();
  opened.poll.run();
  opened.poll.release();
  expect((await Promise.allSettled(maps)).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});
