// Makes the pictures in docs/images from real runs of the examples. Build first, then: npx tsx scripts/screenshots.ts
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageRoot } from '../main/package-paths.ts';
import { openServed } from '../test/support/app.ts';

/** Charts redraw one at a time, and nothing in the page says when the last has. */
const SETTLE_MS = 1500;

const home = mkdtempSync(join(tmpdir(), 'queuescope-'));
const { page, close } = await openServed(
  { home, args: ['--demo'] },
  { viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.5 },
);
page.setDefaultTimeout(300_000);

async function runToEnd(title: string): Promise<void> {
  await page.getByRole('heading', { level: 1, name: title }).waitFor();
  await page.getByRole('status', { name: 'Run status' }).getByText('Finished').waitFor();
  await page.locator('main[aria-busy=false]').waitFor();
}

async function shoot(name: string, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: join(packageRoot, 'docs', 'images', `${name}.png`) });
}

/** Zooms the timeline to a few steps, leaving the figures those of the whole run. */
async function zoomToSteps(): Promise<void> {
  await page.getByLabel('Analysed part').selectOption('One step');
  await page.getByLabel('Step', { exact: true }).fill('630');
  await page.getByTestId('timeline').press('Escape');
  for (let click = 0; click < 2; click++) await page.getByRole('button', { name: 'Zoom out' }).click();
  await page.getByRole('heading', { level: 1 }).click();
}

try {
  await runToEnd('demo.ts');
  await zoomToSteps();
  await shoot('app-light', 'light');
  await shoot('app-dark', 'dark');

  await page.getByRole('tab', { name: 'Barriers' }).click();
  await page.getByRole('grid').getByRole('row').nth(2).click();
  await shoot('barriers', 'light');

  await page.getByRole('button', { name: 'New run' }).click();
  await page.getByRole('button', { name: 'Edit Plain WebGPU' }).click();
  await page.locator('.cm-content').getByText('Plain WebGPU').waitFor();
  await page.keyboard.press('ControlOrMeta+Enter');
  await runToEnd('draft.ts');
  await page.locator('.cm-scroller').evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await page.getByRole('tab', { name: 'Caches' }).click();
  await shoot('editor', 'dark');
} finally {
  await close();
  rmSync(home, { recursive: true, force: true });
}
