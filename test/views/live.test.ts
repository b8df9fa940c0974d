import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { hasElectron, openDesktop } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';
import {
  button,
  expectRows,
  expectText,
  headline,
  openByPath,
  openPage,
  PATIENCE,
  region,
  runScript,
  runStatus,
  showTab,
  watchPage,
} from './page.ts';
import { writeSample, writeScratch } from './sample-recording.ts';

/** Doubles a number five times, waits until its first argument names a file, then triples it three times. */
const workload = `import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { createEngine } from 'queuescope';

const engine = await createEngine({ order: 'out-of-order' });
const value = engine.buffer(new Float32Array([1]), { label: 'value' });
async function multiply(name, by, times) {
  const code = '@group(0) @binding(0) var<storage, read_write> v: f32; @compute @workgroup_size(1) fn main() { v *= ' + by + '; }';
  const kernel = engine.kernel({ name, code });
  for (let i = 0; i < times; i++) engine.run(kernel, { bindings: [value], workgroups: 1 });
  console.log(name, 'gave', new Float32Array(await engine.read(value))[0]);
}
await multiply('double', 2, 5);
while (process.argv[2] && !existsSync(process.argv[2])) await setTimeout(20);
await multiply('triple', 3, 3);
await engine.close();
`;

const kernelCounts = (...counts: [string, number][]) =>
  expect.arrayContaining(
    counts.map(([name, count]) => [name, String(count), ...Array(4).fill(expect.stringMatching(/^\d/))]),
  );

async function runSaveAndReopen(
  page: Page,
  save: (path: string) => Promise<void>,
  open: (path: string) => Promise<void>,
) {
  const [gate, saved] = ['go on', 'my run.qscope'].map((name) => join(scratchFolder(), name));
  await page.getByLabel('Arguments').fill(`"${gate}"`);
  await runScript(page, writeScratch('multiply.mjs', workload));

  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 5 \d/);
  await expectText(region(page, 'Kernels')).toMatch(/double .*100%/);
  await expectText(runStatus(page)).toBe('Running');
  for (const chart of ['Barriers', 'Caches'])
    await region(page, chart).locator('.recharts-area-curve').first().waitFor({ state: 'attached' });
  const barriersSoFar = await region(page, 'Barriers').locator('.legend').innerText();

  writeFileSync(gate, '');
  await expectText(runStatus(page)).toBe('Finished');
  await expectText(region(page, 'Kernels')).toContain('triple');
  await expect
    .poll(() => region(page, 'Barriers').locator('.legend').innerText(), PATIENCE)
    .not.toBe(barriersSoFar);
  await expectText(await showTab(page, 'Output')).toContain('double gave 32 triple gave 864');
  await page.locator('main[aria-busy=false]').waitFor();
  const figures = await page.locator('.headline-figures').innerText();

  await save(saved);
  await page.getByText(`Saved ${saved}`).waitFor();
  const { info } = traceOfRecording(saved);
  expect((await page.getByRole('banner').innerText()).includes('software adapter')).toBe(
    info.adapter!.software,
  );
  await button(page, 'Close the run').click();
  await expectText(region(page, 'Saved runs')).toMatch(/1 run, [\d.]+ KiB/);
  await open(saved);
  await expect.poll(() => page.locator('.headline-figures').innerText(), PATIENCE).toBe(figures);
  await showTab(page, 'Kernels');
  await expectRows(page, 'Kernels').toEqual(kernelCounts(['double', 5], ['triple', 3]));
}

test('served: run, live charts, save, reopen', async () => {
  const { page } = await openPage();
  await runSaveAndReopen(
    page,
    async (path) => {
      await page.keyboard.press('Control+s');
      await page.getByLabel('Path').fill(path);
      await page.keyboard.press('Enter');
    },
    async (path) => {
      await button(page, 'Open…').click();
      await openByPath(page, path);
    },
  );
});

test.skipIf(!hasElectron)('desktop: run, live charts, save, reopen, copy', async () => {
  const { page, app, close, answerDialogsWith, clickMenu } = await openDesktop({ home: scratchFolder() });
  onTestFinished(close);
  watchPage(page);
  const throughMenu = (id: string) => async (path: string) => {
    await answerDialogsWith(path);
    await clickMenu(id);
  };
  await runSaveAndReopen(page, throughMenu('save'), throughMenu('open'));
  await button(page, 'Copy Kernels').click();
  await page.getByText('Copied 2 rows').waitFor();
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toContain('\ndouble\t5\t');
});

test('an example runs from the start screen and can be stopped, keeping what was recorded', async () => {
  const { page, home } = await openPage();
  await page.locator('.example').first().click();
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured [1-9]/);
  await page.keyboard.press('Control+.');
  await expectText(runStatus(page)).toMatch(/Stopped|Finished/);
  await page.locator('main[aria-busy=false]').waitFor();
  const [recording] = readdirSync(join(home, 'runs'));
  const { commands } = traceOfRecording(join(home, 'runs', recording));
  await expectText(region(page, 'Inspector')).toContain(`Commands ${commands.count.toLocaleString('en')}`);
});

/** A page on a run that has dispatched five kernels and goes on until it is stopped. */
async function openEndlessRun() {
  const opened = await openPage();
  await opened.page.getByLabel('Arguments').fill('never');
  await runScript(opened.page, writeScratch('multiply.mjs', workload));
  await expectText(headline(opened.page, 'Kernels')).toMatch(/^Kernels measured 5 \d/);
  return opened;
}

test('a run outlasts a reload, and gives way to the next run and to a file', async () => {
  const { page } = await openEndlessRun();
  await page.reload();
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 5 \d/);
  await button(page.getByRole('banner'), 'Follow live').waitFor();

  await page.keyboard.press('Control+.');
  await page.keyboard.press('Control+Enter');
  await expectText(await showTab(page, 'Compare')).toMatch(
    /previous run.*“Before” was stopped.*“After” is still going/,
  );
  await expectRows(page, 'Whole runs').toContainEqual(['Kernels run', '5', '5', '0%', 'unknown']);

  await page.keyboard.press('Control+o');
  await openByPath(page, writeSample());
  await expectText(headline(page, 'Kernels')).toContain('30 4.5 ms');
});

test('closing a busy run flashes no error', async () => {
  // Its end takes a while, in which the host has already let go of it.
  const busy = `process.on('SIGTERM', () => {}).on('SIGINT', () => {});
    ${workload.replace(/^while .*/m, "while (true) await multiply('same', 1, 1);").replace('console.log', 'void')}`;
  const { page } = await openPage();
  await runScript(page, writeScratch('busy.mjs', busy));
  await expectText(region(page, 'Kernels')).toContain('same');
  await page.evaluate(`{
    window.alerts = new Set();
    const note = () => document.querySelectorAll('[role=alert]').forEach((alert) => alerts.add(alert.textContent));
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true });
  }`);
  await button(page, 'Close the run').click();
  await region(page, 'Saved runs').waitFor();
  expect(await page.evaluate('[...alerts]')).toEqual([]);
});

test('a page that loses its server mid-run says so once, and does not let unsaved text go unasked', async () => {
  const { page, server } = await openEndlessRun();
  await button(page, 'Editor').click();
  await page.locator('.cm-line').first().waitFor();
  server.child.kill('SIGKILL');
  await expectText(runStatus(page)).toBe('Disconnected');
  expect(await page.getByRole('alert').allInnerTexts()).toEqual([expect.stringContaining('was lost')]);
  expect(await button(page, 'Stop').count()).toBe(0);

  await typeInEditor(page, '// an hour of work');
  await page.getByText('Your text is not saved').waitFor();
  const [question] = await Promise.all([
    page.waitForEvent('dialog'),
    page.evaluate('void setTimeout(() => location.reload())'),
  ]);
  expect(question.type()).toBe('beforeunload');
  await question.dismiss();
});

test('a script that throws shows its error and output, and runs again when it is mended', async () => {
  const script = writeScratch(
    'multiply.mjs',
    workload.replace("await multiply('triple'", "throw new Error('no tripling today'); multiply('triple'"),
  );
  const { page } = await openPage();
  await page.getByLabel('Run again whenever the script is saved').check();
  await page.getByLabel('Script or URL').fill(script);
  await page.keyboard.press('Control+Enter');
  await expectText(runStatus(page)).toBe('Failed');
  await expectText(page.locator('.notice.danger')).toContain('no tripling today');
  await expectText(page.getByRole('tabpanel', { name: 'Output' })).toContain('double gave 32');
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 5 /);
  writeFileSync(script, workload);
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 8 /);
  expect(await page.locator('.notice.danger').count()).toBe(0);
});

async function typeInEditor(page: Page, text: string) {
  await page.locator('.cm-content').click();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(text);
}

test('the editor marks an error at its line, and keeps the previous run to compare with', async () => {
  const { page } = await openPage([], { viewport: { width: 1920, height: 1080 } });
  await button(page, 'Editor').click();
  await typeInEditor(page, 'const fine: number = 1;\nnotDefined(fine);\n');
  await page.keyboard.press('Control+Enter');
  await expectText(page.locator('.editor-mark.error')).toContain('notDefined is not defined');
  await expectText(page.locator('.cm-line:has(.cm-lintRange-error)')).toBe('notDefined(fine);');

  await typeInEditor(page, workload);
  await page.keyboard.press('Control+Enter');
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 8 /);
  await expectText(runStatus(page)).toBe('Finished');
  expect(await page.locator('.editor-mark.error').count()).toBe(0);

  await typeInEditor(page, workload.replace("'triple', 3, 3", "'halve', 0.5, 2"));
  await region(page, 'Workload editor').getByLabel('Timing').selectOption('Off');
  await button(page, 'Close the editor').click();
  await button(page, 'Run again').click();
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 7');
  await showTab(page, 'Compare');
  await expectRows(page, 'Kernels').toContainEqual(expect.arrayContaining(['halve', 'added']));
  await expectRows(page, 'Kernels').toContainEqual(expect.arrayContaining(['triple', 'gone']));
});

test("the editor's text survives a killed app, and an example replaces it only when agreed", async () => {
  const first = await openPage();
  await first.page
    .getByRole('button', { name: /^Edit / })
    .first()
    .click();
  await expectText(first.page.locator('.cm-content')).toContain("from 'queuescope'");
  await typeInEditor(first.page, '// an hour of work');
  await expect
    .poll(
      () =>
        existsSync(join(first.home, 'draft.json')) && readFileSync(join(first.home, 'draft.json'), 'utf8'),
      PATIENCE,
    )
    .toContain('an hour');
  first.server.child.kill('SIGKILL');

  const { page } = await openPage([], {}, first.home);
  const edit = page.getByRole('button', { name: /^Edit / }).first();
  await edit.click();
  await button(page, 'Keep mine').click();
  await expectText(page.locator('.cm-content')).toBe('// an hour of work');
  await edit.click();
  await button(page, 'Replace').click();
  await expectText(page.locator('.cm-content')).toContain("from 'queuescope'");
});

test('a page is profiled from its URL, with its console as output', async () => {
  const html = `<script type="module">
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const module = device.createShaderModule({ code: '@compute @workgroup_size(1) fn main() {}' });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(device.createComputePipeline({ label: 'idle', layout: 'auto', compute: { module } }));
    for (let i = 0; i < 4; i++) pass.dispatchWorkgroups(1);
    pass.end();
    device.queue.submit([encoder.finish()]);
    console.log('four dispatches sent');
  </script>`;
  const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const { page } = await openPage();
  await runScript(page, `127.0.0.1:${(site.address() as AddressInfo).port}`);
  await expectText(headline(page, 'Kernels')).toMatch(/^Kernels measured 4\b/);
  await expectText(await showTab(page, 'Output')).toContain('four dispatches sent');
  await button(page, 'Stop').click();
  await expectText(runStatus(page)).toBe('Stopped');
});
