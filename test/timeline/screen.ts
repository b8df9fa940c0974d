import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, startServed } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { writeRecording, writeSample } from './sample.ts';

export const eventually = <T>(read: () => Promise<T>) => expect.poll(read, { timeout: 30_000, interval: 25 });

export const textOf = (locator: Locator) =>
  eventually(async () =>
    (await locator.allTextContents()).map((text) => text.replace(/\s+/g, ' ').trim()).join('\n'),
  );

export const sampleFile = (options = {}) =>
  writeRecording(join(scratchFolder(), 'sample.qscope'), (writer) => writeSample(writer, options));

/** The parts of the timeline, as a user or a screen reader finds them. */
export function timelineOf(page: Page) {
  const canvas = page.getByTestId('timeline');
  const minimap = page.getByRole('slider', { name: 'Part in view' });
  const nextFrame = () =>
    page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

  /** A point of the canvas while everything is in view: `share` of the way along, `y` pixels down. */
  const pointAt = async (share: number, y: number) => {
    const box = (await canvas.boundingBox())!;
    return [box.x + ((share + 0.005) / 1.01) * box.width, box.y + y] as const;
  };
  return {
    canvas,
    minimap,
    pointAt,
    nextFrame,
    selection: page.getByRole('status', { name: 'Timeline selection' }),
    matches: page.getByRole('status', { name: 'Matches' }),
    range: page.getByRole('group', { name: 'Range' }).getByRole('button').first(),
    tracks: page.getByRole('list', { name: 'Tracks' }).getByRole('listitem'),
    inView: () => eventually(() => minimap.getAttribute('aria-valuetext')),
    async drag(from: readonly [number, number], to: readonly [number, number]) {
      await page.mouse.move(...from);
      await page.mouse.down();
      await page.mouse.move(...to, { steps: 3 });
      await page.mouse.up();
    },
    async colourAt(share: number, y: number) {
      await nextFrame();
      return canvas.evaluate(
        (element: HTMLCanvasElement, [along, down]) => {
          const x = ((along + 0.005) / 1.01) * element.width;
          const { data } = element.getContext('2d')!.getImageData(x, down * devicePixelRatio, 1, 1);
          return `rgb(${data[0]}, ${data[1]}, ${data[2]})`;
        },
        [share, y],
      );
    },
  };
}

/** One browser for a test file. Each test serves a session of its own, and fails on any error in its page. */
export function withBrowser() {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  return async (args: string[], context: BrowserContextOptions = {}) => {
    const server = await startServed({ home: scratchFolder(), args });
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...context });
    const errors: Error[] = [];
    page.on('pageerror', (error) => errors.push(error));
    onTestFinished(async () => {
      await page.close();
      await server.close();
      expect(errors).toEqual([]);
    });
    await page.goto(server.url);
    await page.waitForSelector('main[aria-busy=false]', { timeout: 90_000 });
    return { page, ...timelineOf(page) };
  };
}
