import { type Binding, quadsIn, readArray, readQuads, writeArray, writeQuads } from '../kernels/bindings.ts';
import { forEachQuad } from '../kernels/dispatch.ts';
import { pixelOf } from '../kernels/pixels.ts';
import { ARGMAX_FOLD } from '../kernels/pool-folds.ts';
import { addWindowFold, declareWindowFold } from '../kernels/pool-window.ts';
import { checkShape } from '../plan/checks.ts';
import type { OperatorDefinition, PlanBuilder, Slot } from '../plan/plan.ts';
import type { Axes, Axis } from '../plan/window.ts';
import { POOL_DEFAULTS, poolAxes, pooledShape, type PoolParameters, windowArea } from './pooling.ts';

/** Up to this many quad loads, searching a window once for each of its pixels beats launching another kernel. */
const MOST_REPEATED_LOADS = { gpu: 500_000, software: 8192 };

interface Winners {
  binding: Binding;
  declarations: string;
  /** An expression of `image`, `window`, `windowY`, `windowX` and `column`. */
  position: string;
  cost: number;
}

/** Finds each window's maximum again, so that the forward call has nothing to remember. */
function findWinners(builder: PlanBuilder, input: Slot, axes: Axes): Winners {
  const [images, , , channels] = input.shape;
  const [y, x] = axes;
  const area = y.taps * x.taps;
  if (
    area <= 64 &&
    images * y.output * x.output * quadsIn(channels) * area ** 2 <= MOST_REPEATED_LOADS[builder.target.tuning]
  ) {
    return {
      binding: readQuads('input', input, channels),
      declarations: ARGMAX_FOLD + declareWindowFold(axes, channels),
      position: 'fold_window(image, windowY, windowX, column).position',
      cost: area,
    };
  }
  const winners = builder.scratch(pooledShape(input, axes).with(3, 4 * quadsIn(channels)));
  addWindowFold(builder, axes, {
    stage: 'argmax',
    input,
    fold: ARGMAX_FOLD,
    stateBytes: 32,
    results: [writeArray('winners', winners, 'vec4u')],
    finish: '\nwinners[item] = state.position;',
  });
  return {
    binding: readArray('winners', winners, 'vec4u'),
    declarations: '',
    position: `winners[window * ${quadsIn(channels)} + column / 4]`,
    cost: 1,
  };
}

/** Loops `output` over the windows that cover the input at `at`. */
function eachCoveringWindow(
  { before, taps, stride, input, output: count }: Axis,
  at: string,
  output: string,
): string {
  if (taps <= stride) {
    const only = count === 1 ? '0u' : `(${at} + ${before}) / ${stride}`;
    const isAlwaysCovered = taps === stride && count * stride >= before + input;
    return `let ${output} = ${only};
      ${isAlwaysCovered ? '' : `if (${output} < ${count} && ${at} + ${before} < ${output} * ${stride} + ${taps}) `}{`;
  }
  const first = `(max(${at} + ${before + stride}, ${taps}) - ${taps}) / ${stride}`;
  return `let last_${at} = min((${at} + ${before}) / ${stride}, ${count - 1});
    for (var ${output} = ${first}; ${output} <= last_${at}; ${output}++) {`;
}

/** Each input gathers from the windows that cover it, which needs no atomics and gives the same sum on every run. */
export const poolBackward: OperatorDefinition<PoolParameters> = {
  name: 'poolBackward',
  defaults: POOL_DEFAULTS,
  build(builder, parameters) {
    const [gradient, input] = builder.inputs;
    const { kind } = parameters;
    const axes = poolAxes(input, parameters);
    const [y, x] = axes;
    checkShape('the gradient', gradient, pooledShape(input, axes));
    const [images, height, width, channels] = input.shape;
    const winners = kind === 'max' ? findWinners(builder, input, axes) : undefined;
    const share = {
      max: `select(vec4f(), incoming, ${winners?.position} == vec4u(y * ${width} + x))`,
      average: `incoming / ${windowArea(axes, 'windowY', 'windowX')}`,
      sum: 'incoming',
    }[kind];
    forEachQuad(builder, images * height * width, channels, {
      stage: kind,
      declarations: winners?.declarations,
      cost: Math.ceil(y.taps / y.stride) * Math.ceil(x.taps / x.stride) * (winners?.cost ?? 1),
      bindings: [
        readQuads('gradient', gradient, channels),
        ...(winners ? [winners.binding] : []),
        writeQuads('output', builder.output(input.shape), channels),
      ],
      body: `
        ${pixelOf('row', height, width)}
        var sum = vec4f();
        ${eachCoveringWindow(y, 'y', 'windowY')}
          ${eachCoveringWindow(x, 'x', 'windowX')}
            let window = (image * ${y.output} + windowY) * ${x.output} + windowX;
            let incoming = gradient_quad(window * ${channels} + column);
            sum += ${share};
          }
        }
        store_output(offset, sum, room);`,
    });
  },
};
