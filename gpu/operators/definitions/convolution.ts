import { ACTIVATION_DEFAULTS, type ActivationParameters } from '../kernels/activation.ts';
import { addProduct } from '../kernels/choose-product.ts';
import { addDepthwise, WIDEST_DEPTHWISE_FILTER } from '../kernels/depthwise.ts';
import { pixelOf, pixelOffset } from '../kernels/pixels.ts';
import { checkImages, checkInteger, checkShape } from '../plan/checks.ts';
import { demand, type OperatorDefinition, type PlanBuilder } from '../plan/plan.ts';
import { isPadded, slideWindow, type WindowParameters } from '../plan/window.ts';

export interface ConvolutionParameters extends WindowParameters, ActivationParameters {
  /** Channels are split into this many groups, each convolved by itself. */
  groups: number;
}

export const CONVOLUTION_DEFAULTS: ConvolutionParameters = {
  stride: 1,
  dilation: 1,
  padding: 'valid',
  groups: 1,
  ...ACTIVATION_DEFAULTS,
};

export function checkFilter({ inputs: [input, filter] }: PlanBuilder, groups: number): void {
  checkImages('the input', input);
  demand(filter.shape.length === 4, 'the filter must have four axes');
  checkInteger('groups', groups, 1);
  demand(filter.shape[3] % groups === 0, `${filter.shape[3]} channels do not split into ${groups} groups`);
}

/** A product whose rows are output pixels and whose batches are groups. Patches are read in place, never unfolded. */
export const conv2d: OperatorDefinition<ConvolutionParameters> = {
  name: 'conv2d',
  defaults: CONVOLUTION_DEFAULTS,
  perCall: ['bias'],
  build(builder, parameters) {
    const [input, filter, bias] = builder.inputs;
    const { groups } = parameters;
    checkFilter(builder, groups);
    const [images, height, width, channels] = input.shape;
    const [, , depth, outputs] = filter.shape;
    demand(
      channels === depth * groups,
      `the input has ${channels} channels, and the filter takes ${depth * groups}`,
    );
    if (bias) checkShape('the bias', bias, [outputs]);
    const axes = slideWindow([height, width], filter.shape, parameters);
    const [y, x] = axes;
    const output = builder.output([images, y.output, x.output, outputs]);
    if (depth === 1 && groups > 1 && x.taps <= WIDEST_DEPTHWISE_FILTER)
      return addDepthwise(builder, axes, output, parameters);

    const columns = outputs / groups;
    addProduct(builder, {
      batches: groups,
      rows: images * y.output * x.output,
      columns,
      depth,
      taps: y.taps * x.taps,
      left: { slot: input, depthStride: 1, isPadded: isPadded(axes) },
      right: { slot: filter, depthStride: outputs, columnStride: 1 },
      bias,
      output,
      activation: parameters,
      addressing: {
        rowOrigin: `${pixelOf('row', y.output, x.output)}
          let start = image * ${height * width * channels} + batch * ${depth};
          return vec3i(vec3u(start, y * ${y.stride}, x * ${x.stride})) - vec3i(0, ${y.before}, ${x.before});`,
        tapCount: `return ${y.taps * x.taps};`,
        tap: `let y = index / ${x.taps};
          let x = index - y * ${x.taps};
          return vec3i(vec3u(index * ${depth * outputs} + batch * ${columns}, y * ${y.dilation}, x * ${x.dilation}));`,
        leftOffset: pixelOffset(input, isPadded(axes)),
        outputOffset: `return i32(row * ${outputs} + batch * ${columns});`,
        biasOffset: `batch * ${columns}`,
      },
    });
  },
};
