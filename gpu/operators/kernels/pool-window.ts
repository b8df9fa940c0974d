import type { PlanBuilder } from '../plan/plan.ts';
import type { Axes, Axis } from '../plan/window.ts';
import { readQuads } from './bindings.ts';
import { forEachQuad } from './dispatch.ts';
import { pixelOf } from './pixels.ts';
import { addReduction, type Reduction } from './reduction.ts';

/** The first input that the window of output `at` covers, padding left out. */
export function windowStart({ stride, before }: Axis, at: string): string {
  return before === 0 ? `(${at} * ${stride})` : `(max(${at} * ${stride}, ${before}) - ${before})`;
}

/** One past the last. */
export function windowEnd({ stride, before, taps, input }: Axis, at: string): string {
  return `min(${at} * ${stride} + ${taps - before}, ${input})`;
}

/**
 * Declares `fold_window(image, y, x, column) -> State` for an output pixel, given a fold and the binding `input`.
 * A value's position is its pixel's index in its image.
 */
export function declareWindowFold([y, x]: Axes, channels: number): string {
  const stateAt = `start(input_quad(base + position * ${channels}), position)`;
  return `
    fn fold_window(image: u32, y: u32, x: u32, column: u32) -> State {
      let base = image * ${y.input * x.input * channels} + column;
      let top = ${windowStart(y, 'y')};
      let left = ${windowStart(x, 'x')};
      let width = ${windowEnd(x, 'x')} - left;
      let count = (${windowEnd(y, 'y')} - top) * width;
      var position = top * ${x.input} + left;
      var lineEnd = position + width;
      var state = ${stateAt};
      for (var seen = 1u; seen < count; seen++) {
        position++;
        let wraps = position == lineEnd;
        position += select(0, ${x.input} - width, wraps);
        lineEnd += select(0u, ${x.input}, wraps);
        state = merge(state, ${stateAt});
      }
      return state;
    }`;
}

/** Folds each window of the input. */
export function addWindowFold(
  builder: PlanBuilder,
  [y, x]: Axes,
  reduction: Omit<Reduction, 'batches'>,
): void {
  const { input, stage, fold, results, finish } = reduction;
  const [images, , , channels] = input.shape;
  const coversImage = [y, x].every((axis) => axis.output === 1 && axis.taps - axis.before >= axis.input);
  if (coversImage) return addReduction(builder, { ...reduction, batches: images });

  forEachQuad(builder, images * y.output * x.output, channels, {
    stage,
    bindings: [readQuads('input', input, channels), ...results],
    cost: y.taps * x.taps,
    declarations: fold + declareWindowFold([y, x], channels),
    body: `
      ${pixelOf('row', y.output, x.output)}
      let state = fold_window(image, y, x, column);
      ${finish}`,
  });
}
