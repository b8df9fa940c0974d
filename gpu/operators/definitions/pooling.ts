import { type Binding, quadsIn, readArray, readQuads, writeArray, writeQuads } from '../kernels/bindings.ts';
import { forEachQuad } from '../kernels/dispatch.ts';
import { pixelOf } from '../kernels/pixels.ts';
import { ARGMAX_FOLD, MAX_FOLD, SUM_FOLD } from '../kernels/pool-folds.ts';
import { addWindowFold, windowEnd, windowStart } from '../kernels/pool-window.ts';
import { checkChoice, checkImages, checkShape, type Pair, pairOf } from '../plan/checks.ts';
import { demand, type OperatorDefinition, type PlanBuilder, type Slot } from '../plan/plan.ts';
import { type Axes, type Axis, isPadded, type Padding, slideWindow } from '../plan/window.ts';

export type PoolKind = 'max' | 'average' | 'sum';

export interface PoolParameters {
  kind: PoolKind;
  /** `global` is the whole image. */
  window: Pair | 'global';
  /** By default the window's size. */
  stride: Pair | undefined;
  /** Padding is never the maximum, and does not count towards an average. */
  padding: Padding;
}

const DEFAULTS: PoolParameters = { kind: 'max', window: 2, stride: undefined, padding: 'valid' };

function poolAxes(input: Slot, { kind, window, stride, padding }: PoolParameters): Axes {
  checkImages('the input', input);
  checkChoice('kind', kind, ['max', 'average', 'sum']);
  const size = pairOf('size', [input.shape[1], input.shape[2]]);
  demand(
    window !== 'global' || (padding === 'valid' && stride === undefined),
    'a global window takes no stride or padding',
  );
  const taps = window === 'global' ? size : pairOf('window', window);
  const axes = slideWindow(size, taps, { stride: stride ?? taps, dilation: 1, padding });
  demand(
    axes.every((axis) => Math.max(axis.before, axis.after) < axis.taps),
    'the padding must be smaller than the window',
  );
  return axes;
}

function pooledShape({ shape: [images, , , channels] }: Slot, [y, x]: Axes): number[] {
  return [images, y.output, x.output, channels];
}

/** How many pixels the window of an output covers. */
function windowArea(axes: Axes, outputY: string, outputX: string): string {
  if (!isPadded(axes)) return `${axes[0].taps * axes[1].taps}`;
  const length = (axis: Axis, at: string): string =>
    axis.output === 1
      ? `${Math.min(axis.input, axis.taps - axis.before)}`
      : `(${windowEnd(axis, at)} - ${windowStart(axis, at)})`;
  return `f32(${length(axes[0], outputY)} * ${length(axes[1], outputX)})`;
}

export const pool: OperatorDefinition<PoolParameters> = {
  name: 'pool',
  defaults: DEFAULTS,
  build(builder, parameters) {
    const [input] = builder.inputs;
    const { kind } = parameters;
    const axes = poolAxes(input, parameters);
    addWindowFold(builder, axes, {
      stage: kind,
      input,
      fold: kind === 'max' ? MAX_FOLD : SUM_FOLD,
      stateBytes: 16,
      results: [writeQuads('output', builder.output(pooledShape(input, axes)), input.shape[3])],
      finish: `\nstore_output(offset, ${kind === 'average' ? `state / ${windowArea(axes, 'y', 'x')}` : 'state'}, room);`,
    });
  },
};

/** Finds each window's maximum again, so that the forward call has nothing to remember. */
function addWinners(builder: PlanBuilder, input: Slot, axes: Axes): Binding {
  const winners = builder.scratch(pooledShape(input, axes).with(3, 4 * quadsIn(input.shape[3])));
  addWindowFold(builder, axes, {
    stage: 'argmax',
    input,
    fold: ARGMAX_FOLD,
    stateBytes: 32,
    results: [writeArray('winners', winners, 'vec4u')],
    finish: '\nwinners[item] = state.position;',
  });
  return readArray('winners', winners, 'vec4u');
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
  defaults: DEFAULTS,
  build(builder, parameters) {
    const [gradient, input] = builder.inputs;
    const { kind } = parameters;
    const axes = poolAxes(input, parameters);
    const [y, x] = axes;
    checkShape('the gradient', gradient, pooledShape(input, axes));
    const [images, height, width, channels] = input.shape;
    const share = {
      max: `select(vec4f(), incoming, winners[window * ${quadsIn(channels)} + column / 4] == vec4u(y * ${width} + x))`,
      average: `incoming / ${windowArea(axes, 'windowY', 'windowX')}`,
      sum: 'incoming',
    }[kind];
    forEachQuad(builder, images * height * width, channels, {
      stage: kind,
      isLight: axes.every(({ taps, stride }) => taps <= stride),
      bindings: [
        readQuads('gradient', gradient, channels),
        ...(kind === 'max' ? [addWinners(builder, input, axes)] : []),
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
