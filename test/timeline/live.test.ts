import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/environment.ts';
import { runScript } from '../views/page.ts';
import { eventually, textOf, withBrowser } from './screen.ts';

const open = withBrowser();

/** Runs three dependent kernels each time the test writes the next numbered file beside it. */
const workload = `
  import { existsSync } from 'node:fs';
  import { setTimeout } from 'node:timers/promises';
  import { createEngine } from 'queuescope';

  const engine = await createEngine();
  const total = engine.buffer({ bytes: 4, zeroed: false }, { label: 'total' });
  const code = '@group(0) @binding(0) var<storage, read_write> n: u32; @compute @workgroup_size(1) fn main() { n++; }';
  for (const round of [1, 2, 3]) {
    while (!existsSync(new URL('go' + round, import.meta.url))) await setTimeout(10);
    const kernel = engine.kernel({ name: 'round' + round, code: code + ' // ' + round });
    for (let run = 0; run < 3; run++) engine.run(kernel, { bindings: [total], workgroups: 1 });
    await engine.finish();
  }
  await engine.close();
`;

test('a live run grows on the timeline and in the log, and a reloaded page catches up', async () => {
  const folder = scratchFolder();
  const go = (round: number) => writeFileSync(join(folder, `go${round}`), '');
  writeFileSync(join(folder, 'rounds.mjs'), workload);
  const { page, canvas, matches, selection } = await open([]);
  const drawn = () => eventually(() => canvas.getAttribute('aria-label'));
  const follow = page.getByRole('button', { name: 'Follow live' });

  await runScript(page, join(folder, 'rounds.mjs'));
  go(1);
  await drawn().toMatch(/^Timeline of 3 commands/);
  expect(await page.locator('main').getAttribute('aria-busy')).toBe('false');
  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('round2');
  await textOf(matches).toBe('0 matches');
  await page.getByRole('tab', { name: 'Log' }).click();
  const kernels = page.getByRole('listbox', { name: 'Log' }).getByRole('option', { name: /kernel/ });

  go(2);
  await drawn().toMatch(/^Timeline of 6 commands/);
  await textOf(matches).toMatch(/^[3-9] matches/);
  await textOf(kernels.last()).toMatch(/barrier kernel round2 [\d.]+ [µmn]s .*after #\d+ \(total\)/);
  expect(await follow.getAttribute('aria-pressed')).toBe('true');
  await kernels.last().click();
  await textOf(selection).toMatch(/^round2, kernel/);
  expect(await follow.getAttribute('aria-pressed')).toBe('false');

  await page.reload();
  await drawn().toMatch(/^Timeline of 6 commands/);
  go(3);
  await drawn().toMatch(/^Timeline of 9 commands/);
  await follow.waitFor({ state: 'hidden' });
});
