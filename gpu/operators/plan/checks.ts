import { demand, type Slot } from './plan.ts';

/** One number for both directions, or height then width. */
export type Pair = number | readonly [height: number, width: number];

export function isIntegerFrom(value: unknown, least: number): value is number {
  return Number.isInteger(value) && (value as number) >= least && (value as number) < 2 ** 31;
}

export function checkInteger(name: string, value: number, least: number): void {
  demand(isIntegerFrom(value, least), `${name} must be a whole number from ${least} up, not ${value}`);
}

export function checkNumber(name: string, value: number, least = -Infinity, most = Infinity): void {
  const isFloat = typeof value === 'number' && Number.isFinite(Math.fround(value));
  demand(isFloat, `${name} must be a finite number, not ${value}`);
  demand(value >= least, `${name} must be at least ${least}, not ${value}`);
  demand(value <= most, `${name} must be at most ${most}, not ${value}`);
}

export function checkChoice<T>(name: string, value: T, choices: readonly T[]): void {
  demand(choices.includes(value), `${name} must be one of ${choices.join(', ')}, not ${value}`);
}

export function checkFlag(name: string, value: boolean): void {
  checkChoice(name, value, [true, false]);
}

export function pairOf(name: string, value: Pair | undefined, least = 1): readonly [number, number] {
  const pair: unknown[] = Array.isArray(value) ? value : [value, value];
  demand(
    pair.length === 2 && pair.every((part) => isIntegerFrom(part, least)),
    `${name} must be a whole number from ${least} up, or two of them, not ${value}`,
  );
  return pair as [number, number];
}

export function checkImages(name: string, { shape }: Pick<Slot, 'shape'>): void {
  demand(shape.length === 4, `${name} must have the shape [batch, height, width, channels]`);
}

export function checkShape(name: string, { shape }: Slot, expected: readonly number[]): void {
  demand(shape.join() === expected.join(), `${name} must have the shape [${expected}]`);
}
