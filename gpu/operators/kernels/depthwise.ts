import type { PlanBuilder, Slot } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import type { Axes } from '../plan/window.ts';
import { type ActivationParameters, declareActivation } from './activation.ts';
import { readQuads, readScalars, repeat, writeQuads } from './bindings.ts';
import { forEachQuad } from './dispatch.ts';
import { pixelOf } from './pixels.ts';

/** A row of the filter is unrolled, so wider ones are left to the general product. */
export const WIDEST_DEPTHWISE_FILTER = 32;

/**
 * A convolution with one input channel in each group, which leaves no product to tile. An invocation sums a run
 * of neighbouring pixels instead, so that their weights and the inputs they share are loaded once.
 */
export function addDepthwise(
  builder: PlanBuilder,
  [y, x]: Axes,
  output: Slot,
  activation: ActivationParameters,
): void {
  const [input, filter, bias] = builder.inputs;
  const [images, , , channels] = input.shape;
  const outputs = filter.shape[3];
  const multiplier = outputs / channels;
  const runs = ceilDiv(x.output, builder.isSoftware ? 8 : 4);
  const run = ceilDiv(x.output, runs);

  /** For each input pixel of a line, counted from the first, the statements that use it. */
  const uses = new Map<number, string>();
  for (let pixel = 0; pixel < run; pixel++) {
    for (let tap = 0; tap < x.taps; tap++) {
      const at = pixel * x.stride + tap * x.dilation;
      uses.set(at, `${uses.get(at) ?? ''}\nsum${pixel} += values * weights${tap};`);
    }
  }
  const lane = (index: number): string =>
    `input_at(pixel + min((column + ${index}) / ${multiplier}, ${channels - 1}))`;
  const values = multiplier === 1 ? 'input_quad(pixel + column)' : `vec4f(${repeat(4, lane, ', ')})`;
  const useInput = ([at, statements]: [number, string]): string => `
    {
      let pixel = (inputLine + min(firstX + ${at}, ${x.input - 1})) * ${channels};
      let values = select(vec4f(), ${values}, firstX + ${at} < ${x.input});${statements}
    }`;
  const store = (pixel: number): string => `
    if (x * ${run} + ${pixel} < ${x.output}) {
      store_output((line * ${x.output} + x * ${run} + ${pixel}) * ${outputs} + column, activate(sum${pixel}), room);
    }`;

  forEachQuad(builder, images * y.output * runs, outputs, {
    bindings: [
      multiplier === 1 ? readQuads('input', input, channels) : readScalars('input', input),
      readQuads('weights', filter, outputs),
      ...(bias ? [readQuads('bias', bias, outputs)] : []),
      writeQuads('output', output, outputs),
    ],
    cost: run * y.taps * x.taps,
    declarations: declareActivation(activation),
    body: `
      ${pixelOf('row', y.output, runs)}
      let initial = ${bias ? 'bias_quad(column)' : 'vec4f()'};
      ${repeat(run, (pixel) => `var sum${pixel} = initial;`)}
      // Before the image, positions wrap around past any size.
      let firstX = x * ${run * x.stride} - ${x.before};
      for (var tapY = 0u; tapY < ${y.taps}; tapY++) {
        let inputY = y * ${y.stride} + tapY * ${y.dilation} - ${y.before};
        if (inputY >= ${y.input}) { continue; }
        let inputLine = (image * ${y.input} + inputY) * ${x.input};
        ${repeat(x.taps, (tap) => `let weights${tap} = weights_quad(tapY * ${x.taps * outputs} + ${tap * outputs} + column);`)}
        ${[...uses].map(useInput).join('')}
      }
      ${repeat(run, store)}`,
  });
}
