import { writeQuads } from '../kernels/bindings.ts';
import { MAX_FOLD, SUM_FOLD } from '../kernels/pool-folds.ts';
import { addWindowFold, windowEnd, windowStart } from '../kernels/pool-window.ts';
import { checkChoice, checkImages, type Pair, pairOf } from '../plan/checks.ts';
import { demand, type OperatorDefinition, type Slot } from '../plan/plan.ts';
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

export const POOL_DEFAULTS: PoolParameters = { kind: 'max', window: 2, stride: undefined, padding: 'valid' };

export function poolAxes(input: Slot, { kind, window, stride, padding }: PoolParameters): Axes {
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

export function pooledShape({ shape: [images, , , channels] }: Slot, [y, x]: Axes): number[] {
  return [images, y.output, x.output, channels];
}

/** How many pixels the window of an output covers. */
export function windowArea(axes: Axes, outputY: string, outputX: string): string {
  if (!isPadded(axes)) return `${axes[0].taps * axes[1].taps}`;
  const length = (axis: Axis, at: string): string =>
    axis.output === 1
      ? `${Math.min(axis.input, axis.taps - axis.before)}`
      : `(${windowEnd(axis, at)} - ${windowStart(axis, at)})`;
  return `f32(${length(axes[0], outputY)} * ${length(axes[1], outputX)})`;
}

export const pool: OperatorDefinition<PoolParameters> = {
  name: 'pool',
  defaults: POOL_DEFAULTS,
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
