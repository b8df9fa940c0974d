import { expect, test } from 'vitest';
import { openAdapter } from '../../gpu/device/open-adapter.ts';
import { Recorder } from '../../gpu/recorder/recorder.ts';
import { GpuClock } from '../../gpu/timing/gpu-clock.ts';
import { GpuTimer } from '../../gpu/timing/gpu-timer.ts';
import { CommandFlag } from '../../trace/model/kinds.ts';

const reading = (fields) => ({ submittedUs: 0, finishedUs: Infinity, ...fields });

test('the clock keeps work between its submit and the sight of its end, as the clocks drift', () => {
  const clock = new GpuClock();
  const offsets = [
    [{ submittedUs: 1000, beginUs: 50, endUs: 60 }, 2000],
    [{ submittedUs: 3000, beginUs: 2010, endUs: 2020 }, 4000],
    [{ submittedUs: 5000, beginUs: 4500, endUs: 4600 }, 6000],
    [{ submittedUs: 7000, beginUs: 6100, endUs: 6200 }, 7150],
    [{ submittedUs: 8000, beginUs: 7200, endUs: 7300, finishedUs: 8200 }, 20_000],
  ].map(([fields, seenUs]) => (clock.calibrate([reading(fields)], seenUs), clock.offsetUs));
  expect(offsets).toEqual([950, 990, 990, 950, 900]);
});

/** Of `[beginUs, endUs, followsBarrier]`, all submitted at 0 and seen at 1000. */
function beginningsOf(...passes) {
  const clock = new GpuClock();
  const readings = passes.map(([beginUs, endUs]) => reading({ beginUs, endUs }));
  clock.calibrate(readings, 1000);
  return readings.map((each, index) => clock.beginningOf(each, passes[index][2], 1000));
}

test('unwritten, backward and overlong readings are not believed, nor those before a wrap of the counter', () => {
  expect(beginningsOf([0, 10], [0, NaN], [0, -1], [0, 9000])).toEqual([0, NaN, NaN, NaN]);
  expect(beginningsOf([9e9, 9e9 + 5], [3, 8])).toEqual([NaN, 3]);
});

test('a pass is not charged for the work that its barrier waits for, and others may overlap', () => {
  expect(beginningsOf([0, 500, true], [1, 510, true], [505, 520, false], [600, 610, true])).toEqual([
    0, 500, 505, 600,
  ]);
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
