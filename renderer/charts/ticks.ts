import type { Unit } from '../components/table-model.ts';

const mantissas = [1, 2, 5, 10];

function roundStep(least: number, unit: Unit): number {
  if (unit === 'bytes') return 2 ** Math.max(0, Math.ceil(Math.log2(least)));
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * (mantissas.find((mantissa) => mantissa * power >= least) ?? 10);
  return unit === 'count' ? Math.max(1, step) : step;
}

/** Round values from `low` to `high`, about `count` of them. */
export function ticksWithin(low: number, high: number, count: number, unit: Unit): number[] {
  if (!(high > low)) return [low];
  const step = roundStep((high - low) / count, unit);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** Round values from zero up to one that is at least `high`. */
export function ticksCovering(high: number, mostSteps: number, unit: Unit): number[] {
  if (unit === 'fraction') return [0, 0.5, 1];
  if (!(high > 0)) return [0, 1];
  const step = roundStep(high / mostSteps, unit);
  return Array.from({ length: Math.ceil(high / step) + 1 }, (_, index) => index * step);
}

/** Round values along a logarithmic axis: the finest set of which at most `count` fall within it. */
export function logarithmicTicks(low: number, high: number, count: number): number[] {
  const first = Math.floor(Math.log10(low));
  const powers = Array.from(
    { length: Math.floor(Math.log10(high)) - first + 1 },
    (_, index) => 10 ** (first + index),
  );
  const sets = [[1, 2, 5], [1, 3], [1]].map((multiples) =>
    powers
      .flatMap((power) => multiples.map((multiple) => multiple * power))
      .filter((x) => x >= low && x <= high),
  );
  return sets.find((ticks) => ticks.length <= count) ?? sets[2].filter((_, index) => index % 2 === 0);
}
