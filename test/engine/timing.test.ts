import { expect, test } from 'vitest';
import { openAdapter } from '../../gpu/device/open-adapter.ts';
import { Recorder } from '../../gpu/recorder/recorder.ts';
import { GpuClock, isPlausible } from '../../gpu/timing/gpu-clock.ts';
import { GpuTimer } from '../../gpu/timing/gpu-timer.ts';
import { CommandFlag } from '../../trace/model/kinds.ts';

test('the clock keeps work between its submit and the sight of its result, as the clocks drift', () => {
  const clock = new GpuClock();
  const offsets = [
    [{ submittedUs: 1000, beginUs: 50, endUs: 60 }, 2000],
    [{ submittedUs: 3000, beginUs: 2010, endUs: 2020 }, 4000],
    [{ submittedUs: 5000, beginUs: 4500, endUs: 4600 }, 6000],
    [{ submittedUs: 7000, beginUs: 6100, endUs: 6200 }, 7150],
  ].map(([reading, seenUs]) => (clock.calibrate([reading], seenUs), clock.offsetUs));
  expect(offsets).toEqual([950, 990, 990, 950]);
});

test('unwritten, backward and overlong readings are not believed', () => {
  const verdicts = [10, NaN, -1, 9000].map((endUs) =>
    isPlausible({ submittedUs: 0, beginUs: 0, endUs }, 1000),
  );
  expect(verdicts).toEqual([true, false, false, false]);
});

test('passes submitted in any order, or never, get their own times or none', async () => {
  const device = await (await openAdapter()).adapter.requestDevice({ requiredFeatures: ['timestamp-query'] });
  const recorder = new Recorder({ originMs: performance.timeOrigin, send() {}, later() {}, onStopped() {} });
  recorder.commit = () => {};
  const timer = new GpuTimer(device, recorder);
  const encoded = Array.from({ length: 300 }, () => {
    const pair = timer.take();
    const encoder = device.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: pair }).end();
    return { pair, commands: encoder.finish() };
  });
  timer.discard(encoded.splice(100, 1)[0].pair);
  encoded.reverse().forEach(({ pair, commands }, row) => {
    timer.submitted(pair, row, 0, recorder.nowUs());
    device.queue.submit([commands]);
  });
  timer.submitted(timer.take(), 299, 0, recorder.nowUs());
  await timer.finish();
  device.destroy();

  const { count, columns } = recorder.writer.timings;
  expect([count, timer.isIdle, columns.flags[299]]).toEqual([300, true, CommandFlag.badTiming]);
  const startsUs = [...columns.startUs.subarray(0, 299)];
  expect(startsUs.filter((startUs, row) => !(startUs > (startsUs[row - 1] ?? 0)))).toEqual([]);
});
