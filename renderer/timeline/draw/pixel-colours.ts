import type { Trace } from '../../../trace/model/trace.ts';
import type { CanvasTheme } from '../../theme/canvas-theme.ts';
import { commandKindNames, spanKindNames } from '../describe.ts';
import { eventColour } from '../event-colour.ts';
import { type BandKind, bandKinds } from '../index/band.ts';
import { withRoom } from '../index/with-room.ts';

const MOST_KINDS = Math.max(commandKindNames.length, spanKindNames.length);

const probe = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
const parsed = new Map<string, number>();

/** A CSS colour as the bytes of an opaque `ImageData` pixel. */
export function pixelColour(colour: string): number {
  let pixel = parsed.get(colour);
  if (pixel === undefined) {
    probe.fillStyle = colour;
    probe.fillRect(0, 0, 1, 1);
    pixel = new Int32Array(probe.getImageData(0, 0, 1, 1).data.buffer)[0];
    parsed.set(colour, pixel);
  }
  return pixel;
}

let known: { strings: string[]; theme: CanvasTheme; commands: Int32Array; spans: Int32Array } | undefined;

/** Colours are asked for pixel by pixel, so each name and kind is worked out once. */
export function pixelColoursOf(trace: Trace, kind: BandKind, theme: CanvasTheme): (row: number) => number {
  const work = (row: number): number => pixelColour(eventColour(trace, kind, row, theme));
  const { table } = bandKinds[kind];
  if (table === 'syncs') return work;
  if (kind === 'barriers' || (table !== 'commands' && table !== 'spans')) {
    const colour = work(0);
    return () => colour;
  }
  const { strings } = trace;
  if (known?.strings !== strings || known.theme !== theme) {
    known = { strings, theme, commands: new Int32Array(0), spans: new Int32Array(0) };
  }
  const colours = (known[table] = withRoom(known[table], strings.length * MOST_KINDS));
  const { name, kind: kinds } = trace[table];
  return (row) => (colours[name[row] * MOST_KINDS + kinds[row]] ||= work(row));
}
