import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TrackKind } from '../../trace/model/kinds.ts';
import { scratchFolder } from '../support/environment.ts';
import { writeRecording } from './sample.ts';
import { eventually, sampleFile, textOf, withBrowser } from './screen.ts';

const open = withBrowser();

test('the graph shows a step in bands, with labelled edges, and shares the selection', async () => {
  const { page, selection } = await open([sampleFile()]);
  await page.getByRole('tab', { name: 'Dependencies' }).click();
  const graph = page.getByRole('listbox', { name: 'Dependency graph' });
  const names = graph.locator('.graph-node .name');
  await textOf(names).toBe('upload\nleft\nright\njoin\nreuse');
  expect(await graph.locator('.graph-barrier').count()).toBe(3);
  await textOf(graph.locator('.graph-edge.avoidable title')).toBe(
    'write after read on a, avoidable: buffer reuse',
  );
  expect((await graph.locator('.graph-edge .resource').allTextContents()).sort()).toEqual([
    'a',
    'a',
    'b',
    'input',
    'input',
  ]);

  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#32');
  await page.keyboard.press('Enter');
  await page.getByRole('combobox', { name: 'Reach' }).selectOption('1');
  await textOf(names).toBe('upload\nleft\njoin');
  await graph.getByRole('option', { name: /^join/ }).click();
  await textOf(selection).toContain('join, kernel #34');
  await textOf(names).toBe('left\nright\njoin\nreuse');
  await page.getByRole('checkbox', { name: 'Avoidable' }).uncheck();
  await textOf(names).toBe('left\nright\njoin');
  await page.getByRole('checkbox', { name: 'Avoidable' }).check();
  await textOf(names).toBe('left\nright\njoin\nreuse');
  await graph.press('ArrowRight');
  await textOf(selection).toContain('reuse, kernel #35');

  await page.getByRole('button', { name: 'Step', exact: true }).click();
  await page.getByRole('button', { name: 'Later commands' }).click();
  await textOf(graph.getByRole('option').first()).toContain('upload #36');
});

test('the graph holds 1,500 commands, draws those near the pane, and zooms in place', async () => {
  const file = writeRecording(join(scratchFolder(), 'chain.qscope'), (writer) => {
    const track = writer.addTrack(TrackKind.queue, 'queue', '');
    for (let row = 0; row < 1500; row++) {
      const to = writer.commands.append({ track, name: writer.intern(`layer ${row}`) });
      if (to > 0) writer.edges.append({ from: to - 1, to });
    }
  });
  const { page } = await open([file]);
  await page.getByRole('tab', { name: 'Dependencies' }).click();
  const graph = page.getByRole('listbox', { name: 'Dependency graph' });
  await graph.press('End');
  await textOf(graph.getByRole('option', { selected: true })).toContain('layer 1499,');
  expect(await graph.getByRole('option').count()).toBeLessThan(50);

  const pane = page.locator('.graph-pane');
  const nameInMiddle = () =>
    pane.evaluate((element) => {
      const { x, width } = element.getBoundingClientRect();
      const distance = (node) => Math.abs(node.getBoundingClientRect().x - x - width / 2);
      return [...element.querySelectorAll('.name')].sort((a, b) => distance(a) - distance(b))[0].textContent;
    });
  await pane.evaluate((element) => element.scrollTo(element.scrollWidth / 2, 0));
  await eventually(nameInMiddle).toMatch(/^layer 75\d$/);
  await page.getByRole('button', { name: 'Shrink the graph' }).click();
  await eventually(nameInMiddle).toMatch(/^layer 75\d$/);
});

test('the log lists the queue, filters it and leads to the timeline', async () => {
  const { page, selection } = await open([sampleFile()]);
  await page.getByRole('tab', { name: 'Log' }).click();
  const lines = page.getByRole('listbox', { name: 'Log' }).getByRole('option');
  await textOf(lines.nth(3)).toBe('#4 0.500 ms barrier kernel join 150 µs after #2 (a), #3 (b)');
  await textOf(lines.nth(5)).toBe('0.250 ms wait finish 600 µs main');

  await page.getByRole('searchbox', { name: 'Filter the log' }).fill('reuse');
  await eventually(() => lines.count()).toBe(10);
  await lines.nth(6).click();
  await textOf(selection).toContain('reuse, kernel #35');

  await page.getByRole('searchbox', { name: 'Filter the log' }).fill('');
  await page.getByRole('button', { name: 'Caches', exact: true }).click();
  await textOf(lines.first()).toBe('0.000 ms miss pipelines 20 µs main()');
});

test('a log too tall for a browser still reaches every line, at a high pixel ratio too', async () => {
  const COUNT = 2_000_000;
  const file = writeRecording(join(scratchFolder(), 'long.qscope'), (writer) => {
    const track = writer.addTrack(TrackKind.queue, 'queue', '');
    for (let row = 0; row < COUNT; row++) {
      const slot = writer.commands.add();
      writer.commands.columns.track[slot] = track;
      if (writer.isFull) writer.flush();
    }
  });
  const { page } = await open([file]);
  await page.getByRole('tab', { name: 'Log' }).click();
  const log = page.getByRole('listbox', { name: 'Log' });
  const lines = log.getByRole('option');
  await log.hover();
  await page.mouse.wheel(0, 60);
  await textOf(lines.first()).toMatch(/^#4 /);
  // A screen with three device pixels to a CSS pixel caps the height as this zoom does.
  await log.evaluate((element) => (element.style.zoom = '3'));
  await eventually(() => lines.count()).toBeLessThan(6);
  await log.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await textOf(lines.last()).toMatch(/^#2000000 /);

  await page.getByRole('searchbox', { name: 'Search the timeline' }).fill('#1234567');
  await page.keyboard.press('Enter');
  await textOf(log.getByRole('option', { selected: true })).toMatch(/^#1234567 /);
  await log.press('ArrowDown');
  await textOf(log.getByRole('option', { selected: true })).toMatch(/^#1234568 /);
});
