// Launch to a usable window: from starting the process until Playwright sees the start screen's examples, so its
// attaching and polling are counted too. The median of five.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { hasElectron, launchChromium, openDesktop, startDisplay, startServed } from '../test/support/app.ts';
import { medians, printFigure } from './harness.ts';

const ROUNDS = 5;
const home = mkdtempSync(join(tmpdir(), 'queuescope-launch-'));

async function msUntilUsable(page: Page, startMs: number): Promise<number> {
  await page.locator('.example').first().waitFor();
  return Date.now() - startMs;
}

async function launchDesktop(): Promise<number> {
  const startMs = Date.now();
  const { page, close } = await openDesktop({ home });
  return msUntilUsable(page, startMs).finally(close);
}

const browser = await launchChromium();

async function launchServed(): Promise<number> {
  const page = await browser.newPage();
  const startMs = Date.now();
  const server = await startServed({ home });
  await page.goto(server.url, { waitUntil: 'commit' });
  return msUntilUsable(page, startMs).finally(() => page.close().then(server.close));
}

const [servedMs] = await medians(ROUNDS, launchServed).finally(() => browser.close());
printFigure({
  name: 'Launch to a usable page, browser already open',
  ours: servedMs,
  unit: 'ms',
  atMost: 1500,
});

if (hasElectron) {
  // One display for all rounds, so that starting it is not counted.
  const display = await startDisplay();
  Object.assign(process.env, display.env);
  const [desktopMs] = await medians(ROUNDS, launchDesktop).finally(display.close);
  printFigure({ name: 'Launch to a usable window', ours: desktopMs, unit: 'ms', atMost: 1500 });
}
rmSync(home, { recursive: true, force: true });
