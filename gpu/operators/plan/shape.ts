export type Shape = readonly number[];
export type ElementType = 'f32' | 'bf16';

/** All that a plan may know of a tensor. */
export interface Layout {
  readonly shape: Shape;
  readonly type: ElementType;
}

export function elementCount(shape: Shape): number {
  return shape.reduce((count, size) => count * size, 1);
}

/** Whole 32-bit words, the smallest unit that WGSL can address. */
export function byteSize({ shape, type }: Layout): number {
  const count = elementCount(shape);
  return 4 * (type === 'bf16' ? ceilDiv(count, 2) : count);
}

export function describeLayout({ shape, type }: Layout): string {
  return `${type}[${shape.join(',')}]`;
}

export function ceilDiv(dividend: number, divisor: number): number {
  return Math.ceil(dividend / divisor);
}
