import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { analyze } from '../../trace/analysis/index.ts';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { hasElectron, openDesktop } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceFrom } from '../support/traces.ts';
import { writeRecording, writeSample } from './sample.ts';
import { eventually, sampleFile, textOf, timelineOf, withBrowser } from './screen.ts';

const open = withBrowser();

/** Pixels down the canvas: on the sample's commands, clear of their labels, and on its ruler. */
const QUEUE_Y = 34;
const RULER_Y = 8;
const WHITE = 'rgb(255, 255, 255)';

test('commands are drawn where they ran, in their colour, and answer to hover and click', async () => {
  const { page, canvas, pointAt, colourAt, selection } = await open([sampleFile()], { deviceScaleFactor: 2 });
  expect(await canvas.getAttribute('aria-label')).toBe('Timeline of 50 commands and 70 spans');
  expect(await colourAt(0.345, QUEUE_Y)).toBe(WHITE);

  await page.mouse.move(...(await pointAt(0.32, QUEUE_Y)));
  await textOf(page.getByRole('tooltip')).toBe('leftkernel #17 · 200 µs · at 3.10 ms · after a barrier');
  const swatch = await page
    .locator('[role=tooltip] .swatch')
    .evaluate((e) => getComputedStyle(e).backgroundColor);
  expect(await colourAt(0.72, QUEUE_Y)).toBe(swatch);

  await page.mouse.click(...(await pointAt(0.357, QUEUE_Y)));
  await textOf(selection).toBe('join, kernel #19, 150 µs, at 3.50 ms, after a barrier, on queue');
  await page.mouse.click(...(await pointAt(0.395, QUEUE_Y)));
  await textOf(selection).toBe('');
});

test('keys walk along lanes, across lanes and through dependencies', async () => {
  const { page, canvas, selection } = await open([sampleFile()]);
  await canvas.focus();
  const walk = [
    ['ArrowRight', 'upload, upload #1,'],
    ['.', 'left, kernel #2,'],
    [']', 'join, kernel #4,'],
    ['[', 'right, kernel #3,'],
    [',', 'left, kernel #2,'],
    ['End', 'reuse, kernel #50,'],
    [']', 'finish, wait, 600 µs, at 9.25 ms, on main'],
    ['ArrowUp', 'step, host, 1 ms, at 9.0 ms, on main'],
    ['ArrowUp', 'join, kernel #49,'],
  ];
  for (const [key, said] of walk) {
    await page.keyboard.press(key);
    await textOf(selection).toContain(said);
  }
  await page.keyboard.press('Escape');
  await textOf(selection).toBe('');
});

test('brackets follow a flow between threads', async () => {
  const file = join(scratchFolder(), 'flow.json');
  const events = [
    { ph: 'X', name: 'send', pid: 1, tid: 1, ts: 0, dur: 10 },
    { ph: 's', name: 'message', cat: 'ipc', id: 1, pid: 1, tid: 1, ts: 5 },
    { ph: 'X', name: 'receive', pid: 1, tid: 2, ts: 20, dur: 10 },
    { ph: 'f', name: 'message', cat: 'ipc', id: 1, pid: 1, tid: 2, ts: 25, bp: 'e' },
  ];
  writeFileSync(file, JSON.stringify(events));
  const { page, selection } = await open([file]);
  for (const [key, name] of [
    ['.', 'send'],
    [']', 'receive'],
    ['[', 'send'],
  ]) {
    await page.keyboard.press(key);
    await textOf(selection).toContain(`${name}, host`);
  }
});

test("Perfetto's keys and mouse zoom and pan, and so does the minimap", async () => {
  const { page, minimap, pointAt, drag, inView } = await open([sampleFile()]);
  // Down and up in one task, since on a busy machine a real press can last long enough to count as held.
  const tap = (key: string) =>
    page.evaluate(
      (init) => {
        for (const type of ['keydown', 'keyup']) document.body.dispatchEvent(new KeyboardEvent(type, init));
      },
      { key, code: key, bubbles: true },
    );
  await inView().toBe('10 ms from 0 µs');
  await tap('w');
  await inView().toBe('6.77 ms from 1.61 ms');
  await tap('d');
  await inView().toBe('6.77 ms from 2.63 ms');
  await tap('a');
  await inView().toBe('6.77 ms from 1.61 ms');
  await tap('s');
  await inView().toBe('10 ms from 0 µs');

  const middle = await pointAt(0.5, QUEUE_Y);
  await page.mouse.move(...middle);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -120);
  await page.keyboard.up('Control');
  await inView().toMatch(/^7.22 ms from 1.39/);
  await page.keyboard.down('Shift');
  await drag(middle, await pointAt(0.6, QUEUE_Y));
  await page.keyboard.up('Shift');
  await inView().toMatch(/^7.22 ms from 6[678]\d µs/);

  await page.keyboard.press('0');
  await page.mouse.click(...(await pointAt(0.32, QUEUE_Y)));
  await page.keyboard.press('f');
  await inView().toBe('250 µs from 3.075 ms');
  const { y } = (await minimap.boundingBox())!;
  await drag([(await pointAt(0.6, 0))[0], y + 8], [(await pointAt(0.8, 0))[0], y + 8]);
  await inView().toMatch(/^(2|1.99|2.01) ms from (5.99|6.0)/);
  await page.keyboard.down('w');
  await inView().toMatch(/^[\d.]+ (µs|ns)/);
  await page.keyboard.up('w');
});

test('dragging selects an area, with totals, and limits the other views', async () => {
  const { page, pointAt, drag, range } = await open([sampleFile()]);
  await drag(await pointAt(0.195, RULER_Y), await pointAt(0.495, RULER_Y));
  await textOf(range).toMatch(/^(3|2.99|3.01) ms · 15 commands · 1.86 ms of device work · 22 spans$/);
  await range.click();
  const totals = page.getByRole('grid', { name: 'Totals in the range' });
  await textOf(totals.getByRole('row').nth(1)).toBe('leftdevice3600 µs');
  await range.click();

  await page.getByRole('tab', { name: 'Log' }).click();
  await textOf(page.getByText('in the range')).toBe('18 lines in the range');
  await drag(await pointAt(0.495, RULER_Y), await pointAt(0.295, RULER_Y));
  await textOf(range).toContain('5 commands · 620 µs of device work');
  await page.getByRole('button', { name: 'Clear the range' }).click();
  await textOf(page.getByText('60 lines')).toBe('60 lines');
});

test('search and the critical path dim the rest, and step through what they mark', async () => {
  const { page, colourAt, matches, selection } = await open([sampleFile()]);
  const colours = async () => [await colourAt(0.32, QUEUE_Y), await colourAt(0.335, QUEUE_Y)];
  const [left, right] = await colours();

  await page.keyboard.press('/');
  await page.keyboard.type('RIG');
  await textOf(matches).toBe('10 matches');
  await eventually(colours).toEqual([expect.not.stringContaining(left), right]);
  for (const [key, number, stamp] of [
    ['Enter', 1, 3],
    ['Enter', 2, 8],
    ['Shift+Enter', 1, 3],
    ['Shift+Enter', 10, 48],
  ]) {
    await page.keyboard.press(key);
    await textOf(matches).toBe(`${number} of 10`);
    await textOf(selection).toContain(`right, kernel #${stamp},`);
  }
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#24');
  await page.keyboard.press('Enter');
  await textOf(selection).toContain('join, kernel #24,');

  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('');
  await eventually(colours).toEqual([left, right]);
  await page.getByRole('button', { name: 'Critical path', exact: true }).click();
  const path = analyze(traceFrom(writeSample)).criticalPath!;
  await textOf(matches).toMatch(new RegExp(`^(\\d+ of )?${path.count}\\b`));
  const offPath = path.isOnPath[16] === 0 ? 0 : 1;
  expect(path.isOnPath[16] + path.isOnPath[17]).toBe(1);
  await eventually(colours).toEqual(
    [left, right].with(offPath, expect.not.stringContaining([left, right][offPath])),
  );
});

test('tracks collapse, pin, scroll and filter', async () => {
  const { page, canvas, tracks } = await open([sampleFile({ extraThreads: 30 })]);
  const main = tracks.filter({ hasText: 'main' });
  const { height } = (await main.boundingBox())!;
  await page.getByRole('button', { name: 'Collapse main node' }).click();
  await eventually(async () => (await main.boundingBox())!.height).toBeLessThan(height);

  await main.hover();
  await page.getByRole('button', { name: 'Pin main node' }).click();
  await canvas.hover();
  await page.mouse.wheel(0, 5000);
  await textOf(tracks).toMatch(
    /^main node\nworker 2\d node\n[^]*worker 30 node\npipelines misses\nbatch size node$/,
  );
  const counter = (await tracks.last().boundingBox())!;
  await page.mouse.move((await canvas.boundingBox())!.x + 210, counter.y + 15);
  await textOf(page.getByRole('tooltip')).toBe('24 imagesat 2.000 ms');

  await page.getByRole('searchbox', { name: 'Filter the tracks' }).fill('WORKER 3');
  await textOf(tracks).toBe('main node\nworker 3 node\nworker 30 node');
  await page.getByRole('button', { name: 'Collapse every track' }).click();
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#14');
  await page.keyboard.press('Enter');
  await textOf(tracks.nth(1)).toBe('queue Sample GPU');
  await page.getByRole('button', { name: 'Expand every track' }).click();
  await eventually(async () => (await main.boundingBox())!.height).toBe(height);
});

test("nine hours in, the ruler's labels keep apart at nanoseconds, and a counter keeps every digit", async () => {
  const file = writeRecording(join(scratchFolder(), 'hours.qscope'), (writer) => {
    const track = writer.addTrack(TrackKind.thread, 'main', '');
    writer.spans.append({ track, name: writer.intern('tiny'), startUs: 9 * 3600e6, durationUs: 0.003 });
    writer.spans.append({ track, name: writer.intern('day'), startUs: 0, durationUs: 10 * 3600e6 });
    writer.counters.append({
      track: writer.addTrack(TrackKind.counter, 'n', ''),
      timeUs: 0,
      value: 2 ** 24 + 1,
    });
  });
  const { page, canvas, inView, nextFrame } = await open([file]);
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('tiny');
  await page.keyboard.press('Enter');
  await inView().toMatch(/^36 ns from 32,399.999\s999\s98\d s$/);

  const written = await canvas.evaluateHandle((element: HTMLCanvasElement) => {
    const context = element.getContext('2d')!;
    const texts = new Map();
    context.fillText = (text, left) =>
      void texts.set(text, { text, left, right: left + context.measureText(text).width });
    return texts;
  });
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('');
  await nextFrame();
  const texts = await written.evaluate((map) => [...map.values()]);
  expect(texts.map(({ text }) => text)).toContain('peak 16,777,217');
  const labels = texts.filter(({ text }) => text.endsWith(' s'));
  expect(labels.length).toBeGreaterThan(2);
  for (const [at, { left }] of labels.slice(1).entries()) expect(left).toBeGreaterThan(labels[at].right + 10);
});

test('crowded barriers do not paint over their commands', async () => {
  const file = writeRecording(join(scratchFolder(), 'crowded.qscope'), (writer) => {
    const kernel = { track: writer.addTrack(TrackKind.queue, 'queue', ''), name: writer.intern('k') };
    for (let startUs = 0; startUs < 50; startUs++) {
      writer.commands.append({ ...kernel, startUs, durationUs: 1, flags: CommandFlag.barrier });
    }
    writer.commands.append({ ...kernel, startUs: 50, durationUs: 950 });
  });
  const { colourAt } = await open([file]);
  const [crowded, alone] = [await colourAt(0.025, QUEUE_Y), await colourAt(0.5, QUEUE_Y)];
  expect(crowded).toBe(alone);
});

test('without device times, commands are in queue order and the host has an axis of its own', async () => {
  const { page, canvas, inView, pointAt, drag, range, selection } = await open([
    sampleFile({ timed: false }),
  ]);
  await inView().toBe('50 commands from 0');
  await page.mouse.click(...(await pointAt(0.27, QUEUE_Y)));
  await textOf(selection).toBe('join, kernel #14, after a barrier, on queue');
  await drag(await pointAt(0.11, RULER_Y), await pointAt(0.29, RULER_Y));
  await textOf(range).toBe('10 commands');

  await page.getByRole('combobox', { name: 'Horizontal axis' }).selectOption('time');
  await eventually(() => canvas.getAttribute('aria-label')).toBe('Timeline of 0 commands and 70 spans');
  await textOf(selection).toBe('join, kernel #14, after a barrier, not timed');
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#17');
  await page.keyboard.press('Enter');
  await textOf(selection).toBe('left, kernel #17, after a barrier, not timed');
});

test('a oneDNN log without timestamps shows its durations end to end', async () => {
  const log = join(scratchFolder(), 'verbose.log');
  const line = (kind: string, ms: number) =>
    `onednn_verbose,exec,cpu,${kind},jit:avx2,forward_inference,src_f32::blocked:ab:f0,,,8x8,${ms}\n`;
  writeFileSync(log, line('matmul', 3) + line('eltwise', 1) + line('matmul', 4));
  const { page, inView, pointAt, selection } = await open([log]);
  await inView().toMatch(/^8 ms from/);
  await page.mouse.click(...(await pointAt(3.5 / 8, QUEUE_Y)));
  await textOf(selection).toMatch(/^eltwise, kernel #2, 1 ms, on/);
});

test.skipIf(!hasElectron)('the desktop app draws, searches and lays out the same', async () => {
  const { page, close } = await openDesktop({ home: scratchFolder(), args: [sampleFile()] });
  onTestFinished(close);
  await page.waitForSelector('main[aria-busy=false]');
  const { colourAt, selection } = timelineOf(page);
  expect(await colourAt(0.32, QUEUE_Y)).not.toBe(await colourAt(0.345, QUEUE_Y));
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#14');
  await page.keyboard.press('Enter');
  await textOf(selection).toContain('join, kernel #14');
  await page.getByRole('tab', { name: 'Dependencies' }).click();
  await eventually(() =>
    page.getByRole('listbox', { name: 'Dependency graph' }).getByRole('option').count(),
  ).toBe(5);
});
