import { currentTrace } from '../state/index.ts';
import { canvasTheme } from '../theme/canvas-theme.ts';
import { download } from './download.ts';
import { attempt } from './toast.tsx';

export interface LegendEntry {
  label: string;
  /** Any CSS colour, theme variables included. */
  colour: string;
  value?: string;
  /** How a chart draws it. A `stack` sits on the stacks before it. */
  shape?: 'line' | 'dashed' | 'area' | 'stack';
  /** Sets a modelled figure apart in a chart of measured ones. */
  isModelled?: boolean;
}

const SCALE = 2;
const MARGIN_PX = 14;
const LINE_PX = 20;

/** An SVG shown as an image sees none of the page's styles, so it has to carry these itself. */
const carriedStyles = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'stroke-opacity',
  'opacity',
  'font-family',
  'font-size',
  'font-weight',
  'font-variant',
  'text-anchor',
  'dominant-baseline',
  'paint-order',
];

/** Nor does it see the page's font, in which its labels were measured. */
async function fontStyle(): Promise<SVGStyleElement> {
  const font = await import('@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?inline');
  const style = document.createElementNS('http://www.w3.org/2000/svg', 'style');
  style.textContent = `@font-face { font-family: Inter; font-weight: 100 900; src: url(${font.default}); }`;
  return style;
}

async function imageOf(svg: SVGSVGElement, width: number, height: number): Promise<HTMLImageElement> {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll<SVGElement>('*');
  for (const [index, element] of svg.querySelectorAll('*').entries()) {
    const style = getComputedStyle(element);
    for (const name of carriedStyles) copies[index].style.setProperty(name, style.getPropertyValue(name));
  }
  copy.append(await fontStyle());
  copy.removeAttribute('style');
  copy.setAttribute('width', String(width));
  copy.setAttribute('height', String(height));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

function resolved(colour: string): string {
  return colour.replace(/var\((.+)\)/, (_, name: string) =>
    getComputedStyle(document.body).getPropertyValue(name),
  );
}

/** Returns its width. */
function drawCaption(context: CanvasRenderingContext2D, title: string, legend: LegendEntry[]): number {
  const theme = canvasTheme();
  context.textBaseline = 'top';
  context.fillStyle = theme.text;
  context.font = `600 13px ${theme.font}`;
  context.fillText(title, MARGIN_PX, MARGIN_PX);
  const titlePx = context.measureText(title).width;
  context.font = `11px ${theme.font}`;
  let x = MARGIN_PX;
  for (const { label: name, colour, value = '', isModelled } of legend) {
    const label = `${name} ${value}${isModelled ? ' (modelled)' : ''}`;
    context.fillStyle = resolved(colour);
    context.fillRect(x, MARGIN_PX + LINE_PX + 1, 9, 9);
    context.fillStyle = theme.textMuted;
    context.fillText(label, x + 13, MARGIN_PX + LINE_PX);
    x += context.measureText(label).width + 26;
  }
  return Math.max(titlePx, x - MARGIN_PX);
}

/** Downloads a picture as a PNG, under its title and legend. */
export function saveImage(
  picture: SVGSVGElement | HTMLCanvasElement,
  title: string,
  legend: LegendEntry[] = [],
): void {
  attempt(async () => {
    const { width, height } = picture.getBoundingClientRect();
    const image = picture instanceof SVGSVGElement ? await imageOf(picture, width, height) : picture;
    const caption = currentTrace().info.adapter?.software ? `${title} · software adapter` : title;
    const top = MARGIN_PX + LINE_PX * (legend.length > 0 ? 2 : 1);
    const canvas = document.createElement('canvas');
    const context = canvas.getContext('2d')!;
    canvas.width = (Math.max(width, drawCaption(context, caption, legend)) + 2 * MARGIN_PX) * SCALE;
    canvas.height = (top + height + MARGIN_PX) * SCALE;
    context.fillStyle = canvasTheme().surface;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(SCALE, SCALE);
    drawCaption(context, caption, legend);
    context.drawImage(image, MARGIN_PX, top, width, height);

    const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
    if (png === null) throw new Error('The picture is too large to save.');
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)!;
    download(png, `${words.join('-')}.png`);
  });
}
