import { addProduct } from '../kernels/choose-product.ts';
import { pixelOf, pixelOffset } from '../kernels/pixels.ts';
import { checkShape, type Pair, pairOf } from '../plan/checks.ts';
import { demand, type OperatorDefinition } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { type Axis, sizeBeforeWindow, slideWindow } from '../plan/window.ts';
import { checkFilter, CONVOLUTION_DEFAULTS, type ConvolutionParameters } from './convolution.ts';

export interface DeconvolutionParameters extends ConvolutionParameters {
  /** With a stride, several output sizes fit one input. This picks one. */
  outputSize: Pair | undefined;
}

/** Each phase costs a batch, whether or not the output is large enough to have it. */
const LONGEST_STRIDE = 1024;

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}

/**
 * Declares `count_NAME` and `first_NAME` for `phase_NAME`, an output position modulo the stride. Only taps with
 * `tap * dilation ≡ phase + before (mod stride)` reach it: none, or every `period`th from the first.
 */
function tapsOfPhase(
  name: string,
  { stride, dilation, before, taps }: Axis,
): { wgsl: string; period: number } {
  const divisor = greatestCommonDivisor(stride, dilation);
  const period = stride / divisor;
  let inverse = 0;
  while ((inverse * (dilation / divisor)) % period !== 1 % period) inverse++;
  const wgsl = `
    let shifted_${name} = phase_${name} + ${before};
    let first_${name} = (shifted_${name} / ${divisor} * ${inverse}) % ${period};
    let count_${name} = select(0, (${taps + period - 1} - first_${name}) / ${period}, shifted_${name} % ${divisor} == 0);`;
  return { wgsl, period };
}

/**
 * The transpose of a convolution. Output pixels at the same place within the stride use the same taps, so each
 * such phase is a batch of one product, and no work goes to the zeros that a stride would insert.
 */
export const deconv2d: OperatorDefinition<DeconvolutionParameters> = {
  name: 'deconv2d',
  defaults: { ...CONVOLUTION_DEFAULTS, outputSize: undefined },
  perCall: ['bias'],
  build(builder, parameters) {
    const [input, filter, bias] = builder.inputs;
    const { groups, outputSize } = parameters;
    checkFilter(builder, groups);
    const [images, height, width, channels] = input.shape;
    const [, , columns, filterChannels] = filter.shape;
    demand(
      channels === filterChannels,
      `the input has ${channels} channels, and the filter takes ${filterChannels}`,
    );
    const outputs = columns * groups;
    if (bias) checkShape('the bias', bias, [outputs]);
    const size =
      outputSize === undefined
        ? sizeBeforeWindow([height, width], filter.shape, parameters)
        : pairOf('outputSize', outputSize);
    // These describe the convolution that is transposed, so their `input` is this operator's output.
    const [y, x] = slideWindow(size, filter.shape, parameters);
    demand(
      y.output === height && x.output === width,
      `an output of size [${size}] comes from an input of size [${y.output},${x.output}]`,
    );

    demand(Math.max(y.stride, x.stride) <= LONGEST_STRIDE, `stride must be at most ${LONGEST_STRIDE}`);

    const depth = channels / groups;
    const [phaseHeight, phaseWidth] = [y, x].map((axis) => ceilDiv(axis.input, axis.stride));
    const phases = y.stride * x.stride;
    const [tapsY, tapsX] = [tapsOfPhase('y', y), tapsOfPhase('x', x)];
    const splitBatch = `let group = batch / ${phases};
      let phase_y = batch / ${x.stride} % ${y.stride};
      let phase_x = batch % ${x.stride};`;
    const phaseTaps = splitBatch + tapsY.wgsl + tapsX.wgsl;
    addProduct(builder, {
      batches: groups * phases,
      rows: images * phaseHeight * phaseWidth,
      columns,
      depth,
      taps: ceilDiv(y.taps, tapsY.period) * ceilDiv(x.taps, tapsX.period),
      left: { slot: input, depthStride: 1, isPadded: true },
      right: { slot: filter, depthStride: 1, columnStride: channels },
      bias,
      output: builder.output([images, y.input, x.input, outputs]),
      activation: parameters,
      addressing: {
        rowOrigin: `${pixelOf('row', phaseHeight, phaseWidth)}
          return vec3i(vec3u(image * ${height * width * channels} + batch / ${phases} * ${depth}, y, x));`,
        tapCount: `${phaseTaps}
          return count_y * count_x;`,
        tap: `${phaseTaps}
          let tap = vec2u(first_y, first_x) + vec2u(index / count_x, index % count_x) * vec2u(${tapsY.period}, ${tapsX.period});
          let reach = vec2i(vec2u(shifted_y, shifted_x)) - vec2i(tap) * vec2i(${y.dilation}, ${x.dilation});
          let start = (tap.x * ${x.taps} + tap.y) * ${columns * channels} + group * ${depth};
          return vec3i(i32(start), reach / vec2i(${y.stride}, ${x.stride}));`,
        leftOffset: pixelOffset(input, true),
        outputOffset: `${splitBatch}
          ${pixelOf('row', phaseHeight, phaseWidth)}
          let at = vec2u(y * ${y.stride} + phase_y, x * ${x.stride} + phase_x);
          let offset = ((image * ${y.input} + at.x) * ${x.input} + at.y) * ${outputs} + group * ${columns};
          return select(-1, i32(offset), all(at < vec2u(${y.input}, ${x.input})));`,
        biasOffset: `batch / ${phases} * ${columns}`,
      },
    });
  },
};
