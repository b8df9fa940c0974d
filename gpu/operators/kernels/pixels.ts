import type { Slot } from '../plan/plan.ts';

/** Declares `image`, `y` and `x` from a pixel's index in a batch of images. */
export function pixelOf(index: string, height: number, width: number): string {
  return `let line = ${index} / ${width};
    let image = line / ${height};
    let y = line - image * ${height};
    let x = ${index} - line * ${width};`;
}

/** A product's `leftOffset`, where an origin is (offset of the image, y, x) and a tap is (_, dy, dx). */
export function pixelOffset({ shape: [, height, width, channels] }: Slot, isPadded: boolean): string {
  const offset = `origin.x + (at.x * ${width} + at.y) * ${channels}`;
  return `let at = origin.yz + tap.yz;
    return ${isPadded ? `select(-1, ${offset}, all(vec2u(at) < vec2u(${height}, ${width})))` : offset};`;
}
