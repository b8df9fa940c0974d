import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, expectText, openByPath, openPage, PATIENCE, region, showTab, table } from './page.ts';
import { writeSample } from './sample-recording.ts';

async function expectNoFaults(page: Page, where: string) {
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ resultTypes: ['violations'] })`);
  const faults = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`),
  );
  expect.soft(faults, where).toEqual([]);
}

test.each(['light', 'dark'] as const)('axe finds no fault in any %s view', async (colorScheme) => {
  const { page } = await openPage([writeSample()], { colorScheme, viewport: { width: 1920, height: 1080 } });
  await page.evaluate(axe.source);
  await region(page, 'Kernels').locator('.recharts-surface').waitFor();
  await expectNoFaults(page, 'Overview');
  await region(page, 'Kernels').getByText('conv').last().click();
  await button(page, 'Copy the name').waitFor();
  for (const tab of ['Dependencies', 'Barriers', 'Caches', 'Kernels', 'Memory', 'Log', 'Output', 'Compare']) {
    await showTab(page, tab);
    await expectNoFaults(page, tab);
  }
  await button(page, 'Compare with a file…').click();
  await openByPath(page, writeSample({ convUs: 150 }));
  await page.getByText('slower').waitFor();
  await expectNoFaults(page, 'a comparison');
  for (const dialog of ['New run', 'Export', 'Open a recording or log', 'Keyboard shortcuts']) {
    await button(page, dialog).click();
    await expectNoFaults(page, dialog);
    await page.keyboard.press('Escape');
  }
  await button(page, 'Close the run').click();
  await button(page, 'Editor').click();
  await page.locator('.cm-line').first().waitFor();
  await expectNoFaults(page, 'start screen and editor');
});

test('the keyboard reaches the tabs, tables, panes and help', async () => {
  const { page } = await openPage([writeSample()]);
  const focused = page.locator(':focus');
  const tabTo = async (isThere: () => Promise<boolean>) => {
    for (let presses = 0; presses < 80; presses++) {
      await page.keyboard.press('Tab');
      if (await isThere()) return;
    }
    throw new Error('The Tab key never got there.');
  };
  await page.keyboard.press('Alt+4');
  await expectText(page.getByRole('tab', { selected: true })).toBe('Caches');

  await tabTo(async () => (await focused.getAttribute('aria-label')) === 'Resize the tabs');
  const before = (await page.getByRole('tabpanel').boundingBox())!.height;
  await page.keyboard.press('ArrowUp');
  await expect
    .poll(async () => (await page.getByRole('tabpanel').boundingBox())!.height, PATIENCE)
    .toBeGreaterThan(before);

  await tabTo(async () => (await focused.getAttribute('role')) === 'tab');
  await page.keyboard.press('ArrowRight');
  await table(page, 'Kernels').waitFor();
  await tabTo(async () => (await focused.getAttribute('role')) === 'grid');
  await page.keyboard.press('ArrowDown');
  await expectText(region(page, 'Inspector')).toMatch(/^conv /);

  await page.keyboard.press('?');
  await expectText(page.getByRole('dialog')).toMatch(/Zoom.*Save the recording Ctrl\+S/);
  await page.keyboard.press('Escape');
  await expect.poll(() => focused.getAttribute('role'), PATIENCE).toBe('grid');
});
