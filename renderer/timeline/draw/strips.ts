import type { Frame } from './frame.ts';
import { type LanePixels, NO_EVENT } from './lane-pixels.ts';

/** Of 255. A pixel that is barely filled still shows, but paler than a busy one. */
const FAINTEST = 130;
const DIMMED_SHARE = 0.22;
const ROWS = 64;

/** What becomes of the events that are not marked. */
export type Unmarked = 'shown' | 'dimmed' | 'hidden';

/**
 * Lanes are painted one pixel high and then stretched, which takes one canvas call for each lane instead of one
 * for each event.
 */
export class Strips {
  private readonly canvas = new OffscreenCanvas(1, ROWS);
  private readonly context = this.canvas.getContext('2d')!;
  private image = new ImageData(1, ROWS);
  private colours = new Int32Array(this.image.data.buffer);
  private readonly waiting: { top: number; height: number }[] = [];

  add(
    frame: Frame,
    { width, row, cover, marked }: LanePixels,
    box: { top: number; height: number },
    colourOf: (row: number) => number,
    unmarked: Unmarked,
  ): void {
    if (this.image.width !== width) {
      this.canvas.width = width;
      this.image = new ImageData(width, ROWS);
      this.colours = new Int32Array(this.image.data.buffer);
    }
    if (this.waiting.length === ROWS) this.flush(frame);
    const { colours } = this;
    const offset = width * (this.waiting.push(box) - 1);
    const unmarkedShare = { shown: 1, dimmed: DIMMED_SHARE, hidden: 0 }[unmarked];
    let lastRow = NO_EVENT;
    let colour = 0;
    for (let pixel = 0; pixel < width; pixel++) {
      if (row[pixel] === NO_EVENT) {
        colours[offset + pixel] = 0;
        continue;
      }
      if (row[pixel] !== lastRow) colour = colourOf((lastRow = row[pixel])) & 0xffffff;
      const opacity = FAINTEST + (255 - FAINTEST) * Math.min(1, cover[pixel]);
      colours[offset + pixel] = colour | ((marked[pixel] === 1 ? 255 : opacity * unmarkedShare) << 24);
    }
  }

  flush({ context, ratio }: Frame): void {
    const { width } = this.image;
    if (this.waiting.length > 0)
      this.context.putImageData(this.image, 0, 0, 0, 0, width, this.waiting.length);
    for (const [strip, { top, height }] of this.waiting.entries()) {
      context.drawImage(this.canvas, 0, strip, width, 1, 0, top, width / ratio, height);
    }
    this.waiting.length = 0;
  }
}
