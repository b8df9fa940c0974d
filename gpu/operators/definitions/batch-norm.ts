import { ACTIVATION_DEFAULTS, type ActivationParameters, declareActivation } from '../kernels/activation.ts';
import { float, readQuads, writeArray, writeQuads } from '../kernels/bindings.ts';
import { forEachQuad } from '../kernels/dispatch.ts';
import { addReduction } from '../kernels/reduction.ts';
import { checkFlag, checkNumber, checkShape } from '../plan/checks.ts';
import { demand, type OperatorDefinition, type PlanBuilder, type Slot } from '../plan/plan.ts';
import { ceilDiv, elementCount } from '../plan/shape.ts';

export interface BatchNormParameters extends ActivationParameters {
  /** Normalises by the batch's own mean and variance, and moves the running ones towards them. */
  training: boolean;
  /** The share of the running statistics that a training call keeps. */
  momentum: number;
  epsilon: number;
}

/** Merging means and squared deviations keeps the variance precise where a sum of squares would cancel. */
const MOMENTS = `
  struct State { mean: vec4f, squares: vec4f, count: f32 }
  fn start(value: vec4f, row: u32) -> State { return State(value, vec4f(), 1); }
  fn merge(earlier: State, later: State) -> State {
    let count = earlier.count + later.count;
    let step = later.mean - earlier.mean;
    let shift = step * (later.count / count);
    return State(earlier.mean + shift, earlier.squares + later.squares + step * shift * earlier.count, count);
  }`;

/** Returns the batch's mean and variance. */
function addStatistics(builder: PlanBuilder, momentum: number): Slot[] {
  const [input, , , runningMean, runningVariance] = builder.inputs;
  const [mean, variance] = [builder.scratch(runningMean.shape), builder.scratch(runningMean.shape)];
  const blend = (name: string): string =>
    `running_${name}[offset + at] = mix(batch_${name}[at], running_${name}[offset + at], ${float(momentum)});`;
  addReduction(builder, {
    stage: 'statistics',
    input,
    batches: 1,
    fold: MOMENTS,
    stateBytes: 48,
    results: [
      writeQuads('mean', mean, ...mean.shape),
      writeQuads('variance', variance, ...mean.shape),
      writeArray('running_mean', runningMean, 'f32'),
      writeArray('running_variance', runningVariance, 'f32'),
    ],
    finish: `
      let batch_mean = state.mean;
      let batch_variance = state.squares / state.count;
      store_mean(offset, batch_mean, room);
      store_variance(offset, batch_variance, room);
      for (var at = 0u; at < min(room, 4); at++) {
        ${blend('mean')}
        ${blend('variance')}
      }`,
  });
  return [mean, variance];
}

export const batchNorm: OperatorDefinition<BatchNormParameters> = {
  name: 'batchNorm',
  defaults: { training: false, momentum: 0.9, epsilon: 0.001, ...ACTIVATION_DEFAULTS },
  build(builder, parameters) {
    const [input, ...weights] = builder.inputs;
    const { training, momentum, epsilon } = parameters;
    checkFlag('training', training);
    checkNumber('momentum', momentum, 0, 1);
    checkNumber('epsilon', epsilon, 0);
    demand(input.shape.length >= 2, 'the input needs at least two axes, with the channels last');
    const channels = input.shape.at(-1)!;
    const names = ['scale', 'offset', 'mean', 'variance'];
    names.forEach((name, index) => checkShape(`the ${name}`, weights[index], [channels]));
    if (training) weights.splice(2, 2, ...addStatistics(builder, momentum));

    // An invocation takes several rows, so that it loads each channel's four weights once for all of them.
    const rows = elementCount(input.shape) / channels;
    const bands = ceilDiv(rows, builder.isSoftware ? 16 : 4);
    const bandRows = ceilDiv(rows, bands);
    forEachQuad(builder, bands, channels, {
      bindings: [
        readQuads('input', input, channels),
        ...names.map((name, index) => readQuads(`${name}s`, weights[index], channels)),
        writeQuads('output', builder.output(input.shape), channels),
      ],
      cost: 4 + bandRows,
      declarations: declareActivation(parameters),
      body: `
        let factor = scales_quad(column) * inverseSqrt(variances_quad(column) + ${float(epsilon)});
        let mean = means_quad(column);
        let shift = offsets_quad(column);
        let end = min((row + 1) * ${bandRows}, ${rows}) * ${channels};
        for (var at = row * ${bandRows * channels} + column; at < end; at += ${channels}) {
          store_output(at, activate((input_quad(at) - mean) * factor + shift), room);
        }`,
    });
  },
};
