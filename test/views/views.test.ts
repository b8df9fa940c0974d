import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  button,
  expectRows,
  expectText,
  figure,
  headline,
  openByPath,
  openPage,
  PATIENCE,
  region,
  showTab,
  table,
} from './page.ts';
import { ODD_NAME, oneDnnLine, writeSample, writeScratch } from './sample-recording.ts';

test('a run opens on its figures, timeline and charts together', async () => {
  const { page } = await openPage([writeSample()]);
  await expectText(headline(page, 'Wall time')).toBe('Wall time measured 9.7 ms');
  await expectText(headline(page, 'GPU busy')).toBe('GPU busy measured 49% 4.9 ms idle');
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 30 4.5 ms');
  await expectText(headline(page, 'Barriers')).toBe('Barriers modelled 30 30 needed · 3 minimum');
  await expectText(headline(page, 'Cache hits')).toBe('Cache hits measured 22.5% 31 missed');
  await expectText(headline(page, 'Peak memory')).toBe('Peak memory measured 1.5 MiB');
  await expectText(page.getByRole('banner')).toContain('software adapter');
  await expectText(region(page, 'Barriers')).toContain('issued 30 needed 30 minimum 3');
  await expectText(region(page, 'Caches')).toContain('pipelines 0% groups 90%');
  await expectText(region(page, 'Kernels')).toContain('conv 3 ms · 66.7%');

  const charts = ['Barriers', 'Caches', 'Kernels'].map((name) =>
    region(page, name).locator('.recharts-surface'),
  );
  for (const picture of [page.getByTestId('timeline'), ...charts]) {
    const { y, height } = (await picture.boundingBox())!;
    expect(height).toBeGreaterThan(40);
    expect(y + height).toBeLessThanOrEqual(720);
  }
});

test('the kernel table sorts, filters, copies safely and leads to the inspector', async () => {
  const { page } = await openPage([writeSample()]);
  await showTab(page, 'Kernels');
  const conv = ['conv', '10', '3 ms', '66.7%', '300 µs', '300 µs'];
  const odd = [expect.stringContaining('=SUM(A1)'), '10', '1 ms', '22.2%', '100 µs', '100 µs'];
  const relu = ['relu', '10', '500 µs', '11.1%', '50 µs', '50 µs'];
  await expectRows(page, 'Kernels').toEqual([conv, odd, relu]);
  expect(await page.locator('b').count()).toBe(0);
  await button(page, 'Median').dblclick();
  await expectRows(page, 'Kernels').toEqual([relu, odd, conv]);

  await page.getByLabel('Filter Kernels').fill('sum');
  await expectRows(page, 'Kernels').toEqual([odd]);
  await button(page, 'Copy Kernels').click();
  await page.getByText('Copied 1 row').waitFor();
  expect((await page.evaluate<string>('navigator.clipboard.readText()')).split('\n')).toEqual([
    'Kernel\tCount\tTotal (µs)\tShare (fraction)\tMedian (µs)\tp95 (µs)',
    `'${ODD_NAME.replace('\t', ' ')}\t10\t1000\t0.222222222222\t100\t100`,
  ]);

  await page.getByLabel('Filter Kernels').fill('');
  await table(page, 'Kernels').press('End');
  const inspector = region(page, 'Inspector');
  await expectText(region(inspector, 'Command')).toMatch(
    /kernel #2 Duration 300 µs measured Start 200(\.0+)? µs.*Workgroups 8 × 2 × 1 Group size 64 × 1 × 1/,
  );
  await expectText(region(inspector, 'Waits for 1')).toContain('upload input #1 read after write on input');
  await expectText(inspector.locator('.wanted')).toBe('3conv(input);');
  expect(await region(inspector, 'WGSL').locator('.keyword').allInnerTexts()).toEqual(['fn', 'let']);
  await expectText(region(page, 'Durations')).toContain('conv 10 timed');

  await region(inspector, 'Waited on by 1').getByRole('button').click();
  await expectText(table(page, 'Kernels').getByRole('row', { selected: true })).toMatch(/^relu/);
  await expectText(region(inspector, 'Waited on by 1')).toContain('avoidable: never written');
});

test('the barrier, cache and memory tabs give their figures and lead to events', async () => {
  const { page } = await openPage([writeSample()]);
  const inspector = region(page, 'Inspector');
  await showTab(page, 'Barriers');
  await expectText(figure(page, 'Minimum')).toBe('Minimum modelled 3');
  await expectText(figure(page, 'Without avoidable edges')).toContain('20 needed · 2 minimum');
  await expectRows(page, 'What forced them').toContainEqual([
    '10',
    'relu',
    'conv',
    'features',
    'read after write',
    'no',
  ]);

  await showTab(page, 'Caches');
  await expectRows(page, 'Caches').toEqual([
    ['pipelines', '0', '30', '0%'],
    ['groups', '9', '1', '90%'],
  ]);
  await expectText(figure(page, 'Misses')).toBe('Misses measured 30 3 cold · 27 capacity');
  await expectText(figure(page, 'Enough')).toBe('Enough modelled 3 of 3 keys');
  await expectText(region(page, 'Hit rate by capacity')).toContain('now: 2');
  await table(page, 'Caches').getByText('groups').click();
  await expectRows(page, 'By key').toEqual([['only', '9', '1', '90%', '30 µs']]);
  await expectRows(page, 'By thread').toEqual([[expect.stringContaining('Main'), '9', '1', '90%']]);
  await table(page, 'By key').getByText('only').click();
  await expectText(region(inspector, 'Cache event')).toContain('Cache groups Result miss Cost 30 µs');
  await table(page, 'Caches').getByText('pipelines').click();
  await table(page, 'By thread').getByText('Main').click();
  await expectText(region(inspector, 'Cache event')).toContain('Cache pipelines');

  await showTab(page, 'Memory');
  await expectText(figure(page, 'In use at the end')).toContain('1 MiB');
  await expectText(figure(page, 'Uploads')).toBe('Uploads measured 10 40 KiB · 200 µs');
  await expectRows(page, 'Memory by label').toContainEqual([
    'features',
    'model.mjs:1',
    '1',
    '1 MiB',
    '1 MiB',
    '1 MiB',
  ]);
  await table(page, 'Memory by label').getByText('input').click();
  await expectText(region(inspector, 'Allocation')).toContain('Size 512 KiB');
});

test('a finding gives its saving, fix and source line', async () => {
  const { page } = await openPage([writeSample()]);
  await page.getByRole('list', { name: 'Top findings' }).getByRole('button', { name: /cache/ }).click();
  const inspector = region(page, 'Inspector');
  await expectText(region(inspector, 'Evidence')).toContain('cache-thrash');
  await expectText(inspector.locator('.finding-fix')).toMatch(/^Fix, to save about 810 µs modelled .*\b3\b/);
  await expectText(inspector.locator('.wanted')).toBe('2const pipelines = cache(2);');
});

test('findings with one title and source are told apart', async () => {
  const { page } = await openPage([writeSample({ thrashed: ['layouts'] })]);
  const twins = table(page, 'Findings').getByText('A cache is too small');
  const finding = page.locator('.finding');
  await twins.nth(0).click();
  await expectText(finding).toContain('pipelines');
  await twins.nth(1).click();
  await expectText(finding).toContain('layouts');
});

test('a kernel that is selected elsewhere is scrolled to, and the inspector starts from its top', async () => {
  const lines = Array.from({ length: 60 }, (_, index) => oneDnnLine(`op${index}x`, 100 - index));
  const { page } = await openPage([writeScratch('many.log', lines.join(''))], {
    viewport: { width: 1280, height: 500 },
  });
  await showTab(page, 'Kernels');
  const inspector = region(page, 'Inspector');
  await inspector.evaluate((pane) => pane.scrollTo(0, 1000));
  expect(await inspector.evaluate((pane) => pane.scrollTop)).toBeGreaterThan(0);
  await page.getByPlaceholder('Search').fill('op59x');
  await page.keyboard.press('Enter');
  await expectText(table(page, 'Kernels').getByRole('row', { selected: true })).toMatch(/^op59x/);
  expect(await inspector.evaluate((pane) => pane.scrollTop)).toBe(0);
});

test('a step, or a drag on a chart, limits every figure', async () => {
  const { page } = await openPage([writeSample()]);
  const scope = page.getByLabel('Analysed part');
  await scope.selectOption('One step');
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 3 450 µs');
  await page.getByLabel('Step', { exact: true }).fill('9');
  await button(page, 'Next step').click();
  expect(await page.getByLabel('Step', { exact: true }).inputValue()).toBe('10');
  expect(await button(page, 'Next step').isDisabled()).toBe(true);
  await scope.selectOption('Whole run');
  await expectText(region(page, 'Barriers')).toContain('issued 30');

  // The plot redraws after its legend, and a pointer that came before that has to move again.
  const grid = region(page, 'Barriers').locator('.recharts-cartesian-grid');
  const tooltipAt = async (share: number) => {
    const { x, y, width, height } = (await grid.boundingBox())!;
    for (const down of [0.4, 0.5]) await page.mouse.move(x + width * share, y + height * down);
    return (await page.locator('.tooltip').allInnerTexts()).join();
  };
  const pointAt = (share: number) =>
    expect.poll(() => tooltipAt(share), PATIENCE).toMatch(new RegExp(`up to ${Math.floor(share * 9.7)}\\.`));
  await pointAt(0.195);
  await page.mouse.down();
  await pointAt(0.607);
  await page.mouse.up();
  await expect.poll(() => scope.inputValue(), PATIENCE).toMatch(/^Range of/);
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 12 1.8 ms');
});

test('a chart is saved as an image of what it shows, even if only its title is in sight', async () => {
  const { page } = await openPage([writeSample()]);
  const savedPixels = async (title: string, fileName: string, abgr: number) => {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      button(page, `Save ${title} as an image`).click(),
    ]);
    expect(download.suggestedFilename()).toBe(fileName);
    const png = readFileSync(await download.path()).toString('base64');
    return page.evaluate<number>(`(async () => {
      const image = Object.assign(new Image(), { src: 'data:image/png;base64,${png}' });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const belowLegend = context.getImageData(0, 108, image.width, image.height - 108);
      return new Uint32Array(belowLegend.data.buffer).filter((pixel) => pixel === ${abgr}).length;
    })()`);
  };
  const [orange, blue] = [0xff0f71d4, 0xffd0742f];
  for (const chart of ['Barriers', 'Steps'])
    await region(page, chart).locator('.recharts-area-curve').first().waitFor({ state: 'attached' });
  expect(await savedPixels('Barriers', 'barriers-so-far-modelled.png', orange)).toBeGreaterThan(100);
  expect((await region(page, 'Steps').locator('.chart-frame').boundingBox())!.y).toBeGreaterThan(720);
  expect(await savedPixels('Steps', 'steps-10-from-repeating-kernels-measured.png', blue)).toBeGreaterThan(
    100,
  );
  expect(await savedPixels('Where the time went', 'where-the-time-went-measured.png', blue)).toBeGreaterThan(
    10_000,
  );
});

test('two runs are compared', async () => {
  const { page } = await openPage([writeSample()]);
  await expectText(await showTab(page, 'Compare')).toContain('Nothing to compare with');
  await button(page, 'Compare with a file…').click();
  await openByPath(page, writeSample({ name: 'before.qscope', convUs: 150 }));
  await expectRows(page, 'Kernels').toContainEqual(['conv', '10', '150 µs', '300 µs', '+100%', 'slower']);
  await expectRows(page, 'Kernels').toContainEqual(['relu', '10', '50 µs', '50 µs', '0%', 'same']);
  await expectRows(page, 'Caches').toContainEqual(['groups', '90%', '90%', '0%', 'same']);
});

test('an untimed log shows no invented times, and each empty view says why', async () => {
  const log =
    '[1] conv, gws: (8, 1, 1), lws: (), deps: ()\n[2] Barrier\n[3] relu, gws: (8, 1, 1), lws: (), deps: ()\n';
  const { page } = await openPage([writeScratch('engine.log', log)]);
  await expectText(headline(page, 'Wall time')).toBe('Wall time unknown');
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 2');
  await expectText(headline(page, 'Barriers')).toMatch(/^Barriers measured 1\b/);
  await expectText(await showTab(page, 'Kernels')).toContain('ChromePerformanceTiming=1');
  await expectRows(page, 'Kernels').toContainEqual(['conv', '1', 'unknown', 'unknown', 'unknown', 'unknown']);
  await expectText(await showTab(page, 'Memory')).toMatch(/^No allocations \w/);
  await expectText(await showTab(page, 'Output')).toContain('A file holds no output');
});

test("an imported event's own record is read when it is selected", async () => {
  const event =
    '{"ph":"X","cat":"kernel","name":"gemm","pid":0,"tid":7,"ts":10,"dur":5,"args":{"device":0,"stream":7,"id":9007199254740993,"grid":[4,2,1]}}';
  const { page } = await openPage([writeScratch('trace.json', `{"traceEvents":[${event}]}`)]);
  await region(page, 'Kernels').getByText('gemm').last().click();
  await expectText(region(page, 'In the log')).toContain('id 9007199254740993 grid [4,2,1]');
});

test('the inspector follows a flow between spans, both ways', async () => {
  const events = [
    { ph: 'X', name: 'forward', tid: 1, ts: 0, dur: 10 },
    { ph: 's', name: 'link', id: 1, tid: 1, ts: 5 },
    { ph: 'X', name: 'backward', tid: 2, ts: 20, dur: 10 },
    { ph: 'f', name: 'link', id: 1, tid: 2, ts: 25, bp: 'e' },
  ].map((event) => ({ pid: 1, cat: 'work', ...event }));
  const { page } = await openPage([writeScratch('flow.json', JSON.stringify(events))]);
  await page.getByPlaceholder('Search').fill('forward');
  await page.keyboard.press('Enter');
  await expectText(region(page, 'Leads to')).toBe('Leads to backward at 20 µs');
  await region(page, 'Leads to').getByRole('button').click();
  await expectText(region(page, 'Comes from')).toBe('Comes from forward at 0 µs');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Inspector');
});

test('damaged lines and a file cut short are reported beside what could be read', async () => {
  const log = oneDnnLine('matmul', 1) + 'onednn_verbose,exec,cpu,broken\n' + oneDnnLine('matmul', 2);
  const { page } = await openPage([writeScratch('damaged.log', log)]);
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 2 3 ms');
  await expectText(page.getByRole('alert')).toContain('1 problem');
  await button(page, 'Show all').click();
  await expectText(page.getByRole('dialog')).toContain('Line 2');
  await page.keyboard.press('Escape');

  const whole = readFileSync(writeSample());
  await page.keyboard.press('Control+o');
  await openByPath(page, writeScratch('cut.qscope', Buffer.concat([whole, whole.subarray(16, 60)])));
  await expectText(page.getByRole('alert')).toContain('Cut short');
  await expectText(headline(page, 'Kernels')).toBe('Kernels measured 30 4.5 ms');
});
