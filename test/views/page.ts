import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchChromium, startServed } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';

export const PATIENCE = { timeout: 60_000, interval: 25 };

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** Fails the test if the page throws. */
export function watchPage(page: Page) {
  const errors: Error[] = [];
  page.setDefaultTimeout(PATIENCE.timeout);
  page.on('pageerror', (error) => errors.push(error));
  // React reports what an error boundary caught on the console only.
  page.on(
    'console',
    (message) => /^\w*Error: /.test(message.text()) && errors.push(new Error(message.text())),
  );
  onTestFinished(() => expect(errors).toEqual([]));
}

/** A page on a server of its own, in a browser that the file's tests share. */
export async function openPage(
  args: string[] = [],
  options: BrowserContextOptions = {},
  home = scratchFolder(),
) {
  browser ??= launchChromium();
  const server = await startServed({ home, args });
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await (
    await browser
  ).newPage({ viewport: { width: 1280, height: 720 }, permissions, ...options });
  onTestFinished(async () => {
    await page.close();
    await server.close();
  });
  watchPage(page);
  await page.goto(server.url);
  await loaded(page);
  return { page, server, home };
}

export const loaded = (page: Page) => page.locator('main[aria-busy=false]').waitFor();

/** Polls an element's visible text, with runs of white space as one space. */
export const expectText = (locator: Locator) =>
  expect.poll(async () => (await locator.innerText()).replace(/\s+/g, ' ').trim(), PATIENCE);

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const region = (within: Page | Locator, name: string) =>
  within.getByRole('region', { name, exact: true });
export const headline = (page: Page, label: string) =>
  region(page, 'Headline figures').locator(`[data-figure="${label}"]`);
export const figure = (page: Page, label: string) =>
  page.getByRole('tabpanel').locator(`[data-figure="${label}"]`);
export const runStatus = (page: Page) => page.getByRole('status', { name: 'Run status' });
export const table = (page: Page, name: string) => page.getByRole('grid', { name, exact: true });

export async function showTab(page: Page, name: string) {
  await page.getByRole('tab', { name }).click();
  const panel = page.getByRole('tabpanel', { name });
  await panel.waitFor();
  return panel;
}

/** Polls the cells of a table's drawn rows. */
export const expectRows = (page: Page, name: string) =>
  expect.poll(
    () =>
      table(page, name)
        .locator('.table-row')
        .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent))),
    PATIENCE,
  );

export async function runScript(page: Page, path: string) {
  await page.getByLabel('Script or URL').fill(path);
  await button(page.locator('.run-form'), 'Run').click();
}

export async function openByPath(page: Page, path: string) {
  await page.getByLabel('Path', { exact: true }).fill(path);
  await button(page.getByRole('dialog'), 'Open').click();
}
