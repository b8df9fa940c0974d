// The served app in a real Chromium at 1920×1080, driven by real key and mouse events.
// - Opening: from the start of `queuescope serve FILE` until <main> is no longer busy: read, analysed and drawn.
// - Frames: W, A and D are held at every zoom level. The figures are of the worst level.
// - Responses: from the input event until the frame that shows the answer is drawn. The figure is the slowest.
// - Live: from the engine's `finish()` returning in the workload until the timeline has drawn those commands.
//   The fast run is repeated in the desktop app, at its default size.
// Playwright has the page copy every WebSocket frame to it, a cost that these figures include and users do not pay.
// The traces come from gen-kineto.mjs. Name parts to run only those: 1M, 5M, 10M, live.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { hasElectron, launchChromium, openDesktop, startServed } from '../test/support/app.ts';
import { formatCount } from '../trace/format/units.ts';
import { sweepZoomLevels } from './app/frames.ts';
import { withKinetoTrace } from './app/inputs.ts';
import { type LiveResult, watchLiveRun } from './app/live.ts';
import type { Pacing } from './app/paced-workload.ts';
import { timeResponses } from './app/responses.ts';
import { median, percentile, printFigure } from './harness.ts';

const FRAME_MS = 16.7;
const RESPONSE_MS = 100;
const LIVE_SECONDS = 6;

const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
const tools = process.env.QUEUESCOPE_TEST_TOOLS;
const probesPath = join(import.meta.dirname, 'app/page-probes.mjs');
const browser = await launchChromium();
const asked = process.argv.slice(2);
const isWanted = (part: string): boolean => asked.length === 0 || asked.includes(part);

async function withApp<T>(args: string[], work: (page: Page) => Promise<T>, env = {}): Promise<T> {
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.addInitScript({ path: probesPath });
  const server = await startServed({ home: folder, args, env });
  try {
    await page.goto(server.url);
    return await work(page);
  } finally {
    await page.close();
    await server.close();
  }
}

async function withDesktopApp<T>(args: string[], work: (page: Page) => Promise<T>, env = {}): Promise<T> {
  const { page, close } = await openDesktop({ home: folder, args, env });
  try {
    await page.waitForSelector('main');
    await page.evaluate(readFileSync(probesPath, 'utf8'));
    return await work(page);
  } finally {
    await close();
  }
}

async function measureFile(size: string, path: string): Promise<void> {
  const startMs = performance.now();
  const printElapsed = (name: string): void =>
    printFigure({ name: `${size} events: ${name}`, ours: (performance.now() - startMs) / 1000, unit: 's' });
  await withApp([path], async (page) => {
    const shown = (selector: string): Promise<void> =>
      page.evaluate(`probes.appearance(${JSON.stringify(selector)})`);
    await shown('.track-header');
    printElapsed('first picture');
    await shown('main[aria-busy=false]');
    printElapsed('open in the app');

    const levels = await sweepZoomLevels(page);
    const worst = (kind: 'intervalsMs' | 'workMs'): number =>
      Number(Math.max(...levels.map((level) => percentile(level[kind], 0.95))).toFixed(1));
    const name = `${size} events, worst of ${levels.length} zoom levels: p95`;
    printFigure({ name: `${name} frame`, ours: worst('intervalsMs'), unit: 'ms', atMost: FRAME_MS });
    printFigure({ name: `${name} work in a frame`, ours: worst('workMs'), unit: 'ms', atMost: FRAME_MS });
    if (size !== '1M') return;
    for (const [action, timesMs] of Object.entries(await timeResponses(page))) {
      printFigure({
        name: `${size} events: ${action}`,
        ours: Math.max(...timesMs),
        unit: 'ms',
        atMost: RESPONSE_MS,
      });
    }
  });
}

function runLive(
  adapter: Pacing['adapter'],
  perSecond: number,
  { isStalled = false, inApp = withApp } = {},
): Promise<LiveResult> {
  const pacing = {
    resultPath: join(folder, 'completions.json'),
    adapter,
    perSecond,
    commands: perSecond * LIVE_SECONDS,
  };
  return inApp([], (page) => watchLiveRun(page, pacing, isStalled), {
    QUEUESCOPE_BENCH_PACING: JSON.stringify(pacing),
  });
}

async function measureLive(): Promise<void> {
  const untimed = await runLive('null', 100_000);
  const timed = await runLive('auto', 2000);
  const runs: [string, LiveResult][] = [
    ['untimed commands a second', untimed],
    ['timed commands a second', timed],
  ];
  if (hasElectron) {
    runs.push([
      'untimed commands a second, desktop app',
      await runLive('null', 100_000, { inApp: withDesktopApp }),
    ]);
  }
  for (const [kind, { perSecond, lagsMs }] of runs) {
    const name = `Live, ${formatCount(perSecond)} ${kind}: completion to screen`;
    printFigure({ name: `${name}, median`, ours: median(lagsMs), unit: 'ms' });
    printFigure({ name: `${name}, p95`, ours: percentile(lagsMs, 0.95), unit: 'ms', atMost: RESPONSE_MS });
    const warmLagsMs = lagsMs.slice(lagsMs.length / LIVE_SECONDS);
    printFigure({
      name: `${name}, p95 after the first second`,
      ours: percentile(warmLagsMs, 0.95),
      unit: 'ms',
    });
  }
  const stalled = await runLive('null', 100_000, { isStalled: true });
  printFigure({
    name: 'Live, window stalled: time for each command, paced at 10 µs',
    ours: 1e6 / stalled.perSecond,
    unit: 'µs',
    peer: { name: 'window drawing', value: 1e6 / untimed.perSecond },
    atMost: 1.05,
  });
  printFigure({
    name: 'Live, window stalled: commands lost',
    ours: stalled.lost,
    unit: 'commands',
    atMost: 0,
  });
}

try {
  if (isWanted('live')) await measureLive();
  for (const size of ['1M', '5M', '10M'].filter(isWanted)) {
    if (tools === undefined)
      console.log(`| ${size} events | not measured: QUEUESCOPE_TEST_TOOLS is not set | | | |`);
    else await withKinetoTrace(tools, folder, parseInt(size) * 1e6, (path) => measureFile(size, path));
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true, force: true });
}
