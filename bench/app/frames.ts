import type { Page } from 'playwright-core';

export interface Frames {
  /** From one frame to the next, which the display holds to 16.7 ms or a multiple. */
  intervalsMs: number[];
  /** From the start of a frame until the page has drawn it and is free again. */
  workMs: number[];
}

const PAN_FRAMES = 24;
const ZOOM_FRAMES = 20;

/** Holds a key, as a user does, and times that many frames. */
async function framesHolding(page: Page, key: string, count: number): Promise<Frames> {
  await page.keyboard.down(key);
  const frames: Frames = await page.evaluate(`probes.frames(${count})`);
  await page.keyboard.up(key);
  return frames;
}

/** Pans and zooms at each level, from the whole trace down to a few microseconds. One result for each level. */
export async function sweepZoomLevels(page: Page): Promise<Frames[]> {
  const box = (await page.getByTestId('timeline').boundingBox())!;
  await page.mouse.move(box.x + box.width * 0.4, box.y + 8);
  const minimap = page.getByRole('slider', { name: 'Part in view' });
  const levels: Frames[] = [];
  for (let view = ''; !/^(\d(\.\d+)? µs|\d+ ns|3 commands)/.test(view);) {
    const parts = [
      await framesHolding(page, 'w', ZOOM_FRAMES),
      await framesHolding(page, 'd', PAN_FRAMES),
      await framesHolding(page, 'a', PAN_FRAMES),
    ];
    levels.push({
      intervalsMs: parts.flatMap((part) => part.intervalsMs),
      workMs: parts.flatMap((part) => part.workMs),
    });
    const before = view;
    view = (await minimap.getAttribute('aria-valuetext'))!;
    if (view === before) throw new Error(`The timeline did not move from ${view}.`);
  }
  await page.keyboard.press('0');
  return levels;
}
