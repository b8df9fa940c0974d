import { execFileSync } from 'node:child_process';
import { appendFileSync, openSync, readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import {
  button,
  expectText,
  headline,
  loaded,
  openByPath,
  openPage,
  PATIENCE,
  region,
  runStatus,
  showTab,
} from './page.ts';
import { oneDnnLine, writeSample, writeScratch } from './sample-recording.ts';

test('a typed path is completed, a wrong one explained, and an opened one remembered', async () => {
  const path = writeSample();
  const { page } = await openPage();
  await button(page, 'Open…').click();
  await openByPath(page, `${path}.missing`);
  await expectText(page.getByRole('dialog').getByRole('alert')).toContain('sample.qscope.missing');
  await page.getByLabel('Path', { exact: true }).fill(join(dirname(path), 'sam'));
  await expect
    .poll(() => page.locator('dialog datalist option').first().getAttribute('value'), PATIENCE)
    .toBe(path);
  await openByPath(page, path);
  await expectText(headline(page, 'Kernels')).toContain('30 4.5 ms');

  await button(page, 'Close the run').click();
  await region(page, 'Recent').getByText('sample.qscope').click();
  await expectText(headline(page, 'Kernels')).toContain('30 4.5 ms');
});

test('a file is opened by dropping or uploading it, and an unknown one lists what can be read', async () => {
  const { page } = await openPage();
  const drop = async (text: string) => {
    const dataTransfer = await page.evaluateHandle(`(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([${JSON.stringify(text)}], 'dropped.txt'));
      return transfer;
    })()`);
    await page.dispatchEvent('main', 'dragover', { dataTransfer });
    await page.getByText('Drop to open').waitFor();
    await page.dispatchEvent('main', 'drop', { dataTransfer });
  };
  await drop('Dear reader,\n');
  await expectText(page.getByRole('alert')).toMatch(/oneDNN/);
  await page.locator('main[aria-busy=false] .start').waitFor();
  expect(await button(page, 'Export').count()).toBe(0);
  await drop(oneDnnLine('matmul', 1.5));
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 1 1.5 ms');

  // Longer than one piece of an upload.
  await page.keyboard.press('Control+o');
  await page
    .locator('input[type=file]')
    .setInputFiles(writeScratch('long.log', oneDnnLine('matmul', 1).repeat(50_000)));
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 50,000 50 s');
});

test('a log is followed as it grows, until it is stopped', async () => {
  const path = writeScratch('growing.log', oneDnnLine('matmul', 1));
  const { page } = await openPage();
  await button(page, 'Follow a growing log…').click();
  await openByPath(page, path);
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 1 1 ms');
  await expectText(runStatus(page)).toBe('Following');
  appendFileSync(path, oneDnnLine('eltwise', 3));
  await expectText(region(page, 'Kernels')).toContain('eltwise 3 ms · 75%');
  await button(page, 'Stop').click();
  await expectText(runStatus(page)).toMatch(/Stopped|Finished/);
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 2 4 ms');
});

test('an export asks before it replaces a file, and never replaces its input', async () => {
  const [input, output] = [writeSample(), writeScratch('out.jsonl', 'precious')];
  const { page } = await openPage([input]);
  const dialog = page.getByRole('dialog');
  await button(page, 'Export').click();
  await dialog.getByLabel('JSON lines').check();
  expect(await dialog.getByLabel('Path').inputValue()).toMatch(/\.jsonl$/);
  await dialog.getByLabel('Path').fill('mine.jsonl');
  await dialog.getByLabel('CSV').check();
  expect(await dialog.getByLabel('Path').inputValue()).toBe('mine.csv');
  await dialog.getByLabel('JSON lines').check();
  await dialog.getByLabel('Path').fill(input);
  await button(dialog, 'Export').click();
  await expectText(dialog.getByRole('alert')).toContain('sample.qscope');
  await dialog.getByLabel('Path').fill(output);
  await button(dialog, 'Export').click();
  await button(dialog, 'Replace').waitFor();
  expect(readFileSync(output, 'utf8')).toBe('precious');
  await button(dialog, 'Replace').click();
  await page.getByText(`Saved ${output}`).waitFor();
  const lines = readFileSync(output, 'utf8').trim().split('\n');
  expect(lines).toHaveLength(40);
  expect(JSON.parse(lines[1])).toMatchObject({ name: 'conv', deps: [1], durationUs: 300 });
});

test('a page that loses its server says so and keeps the run', async () => {
  const { page, server } = await openPage([writeSample()]);
  await server.close();
  await expectText(page.getByRole('alert')).toMatch(/connect|server/i);
  await expectText(headline(page, 'Kernels')).toContain('30 4.5 ms');
});

/** Starts an upload and holds back every piece but the first, as a slow disk would, until `release()` in the page. */
async function startSlowUpload(page: Page) {
  await page.evaluate(`{
    const slice = File.prototype.slice;
    const released = new Promise((resolve) => (window.release = resolve));
    File.prototype.slice = function (start, end) {
      const piece = slice.call(this, start, end);
      return start === 0 ? piece : { arrayBuffer: () => released.then(() => piece.arrayBuffer()) };
    };
  }`);
  await button(page, 'Open…').click();
  await page.locator('input[type=file]').setInputFiles(writeScratch('slow.log', new Uint8Array(2 ** 23)));
  await expectText(page.locator('main[aria-busy=true] .progress')).toBe('Copying slow.log 50% Cancel');
}

test('an upload shows its progress and can be cancelled', async () => {
  const { page } = await openPage();
  await startSlowUpload(page);
  await button(page, 'Cancel').click();
  await page.evaluate('release()');
  await loaded(page);
  expect(await page.title()).toBe('Queuescope');
});

test.each(['typed', 'uploaded'])('a file that is %s during an upload takes its place', async (how) => {
  const { page } = await openPage();
  await startSlowUpload(page);
  await page.keyboard.press('Control+o');
  if (how === 'typed') await openByPath(page, writeSample());
  else await page.locator('input[type=file]').setInputFiles(writeSample());
  await expectText(headline(page, 'Kernels')).toContain('30 4.5 ms');
  await page.evaluate('release()');
  await loaded(page);
  expect(await page.title()).toBe('sample.qscope – Queuescope');
});

/** The path of a log that never reaches its end. */
function endlessLog() {
  const pipe = join(scratchFolder(), 'endless.log');
  execFileSync('mkfifo', [pipe]);
  // Opened for reading too, so that neither opening nor writing waits for the other end.
  const writer = new Socket({ fd: openSync(pipe, 'r+'), readable: false });
  const trickle = setInterval(() => writer.write(oneDnnLine('matmul', 1)), 50);
  onTestFinished(() => {
    clearInterval(trickle);
    writer.destroy();
  });
  writer.write(oneDnnLine('matmul', 1).repeat(40_000));
  return pipe;
}

const withPipes = test.skipIf(process.platform === 'win32');

withPipes('a log is shown before its end, and cancelling keeps what was read', async () => {
  const { page } = await openPage();
  await button(page, 'Open…').click();
  await openByPath(page, endlessLog());
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured [1-9]/);
  expect(await page.title()).toBe('endless.log – Queuescope');
  await button(page.locator('main[aria-busy=true]'), 'Cancel').click();
  await loaded(page);
  await expectText(page.getByRole('alert')).toContain('Cut short');
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured [1-9]/);
});

withPipes('a comparison says when either side is not whole', async () => {
  const { page } = await openPage([writeSample()]);
  const panel = await showTab(page, 'Compare');
  await button(page, 'Compare with a file…').click();
  await openByPath(page, endlessLog());
  await expectText(panel).toContain('“Before” is still being read');
  await button(page, 'Compare with a file…').click();
  await openByPath(page, writeScratch('cut.qscope', readFileSync(writeSample()).subarray(0, -1)));
  await expectText(panel).toContain('“Before” was cut short');
});
