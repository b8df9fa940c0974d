import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../main/capture/browser.ts';
import { PageRecording } from '../../main/capture/page-recording.ts';
import { captureScript, PageTargets } from '../../main/capture/page-targets.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { kernelsOf } from './support/rows.ts';
import { serveSite } from './support/site.ts';

test('a lost device is an error, its promises settle, and later work is not listed', async () => {
  const site = await serveSite({ '/': '' });
  const { devTools, close } = await launchBrowser({ headless: true, adapter: 'auto' });
  onTestFinished(() => (site.close(), close()));
  const store = new TraceStore();
  const recording = new PageRecording({
    append: (batch) => store.append(batch),
    filter: async (text) => text,
    onStopped() {},
  });
  const script = await captureScript({ originMs: Date.now(), timing: 'kernel' });
  const targets = new PageTargets(devTools, script, (sender, payload) => recording.receive(sender, payload));
  const { sessionId } = await targets.open(site.origin);
  const inPage = async (expression) =>
    (await devTools.send('Runtime.evaluate', { expression, replMode: true }, sessionId)).result;

  await inPage(`
    const { openDevice, INCREMENT } = await import('/test/capture/programs/kit.mjs');
    const { device, buffer, pipeline, run, read } = await openDevice();
    const counter = buffer('counter', 4);
    run(pipeline('before', INCREMENT), [counter]);
    await read(counter);`);
  await devTools.send('Browser.crashGpuProcess');
  const seen = await inPage(`
    const { reason } = await device.lost;
    run(pipeline('after', INCREMENT), [counter]);
    reason + await read(counter).then(() => ', read', () => ', rejected');`);
  await targets.drain();
  await recording.finish();

  expect(seen.value).toBe('unknown, rejected');
  expect(kernelsOf(store.trace).map(({ name }) => name)).toEqual(['before']);
  expect(store.trace.errors.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^The device was lost/),
  ]);
});
