import type { Engine } from '../engine/engine.ts';
import { batchNorm, type BatchNormParameters } from './definitions/batch-norm.ts';
import { concat, type ConcatParameters } from './definitions/concat.ts';
import { conv2d, type ConvolutionParameters } from './definitions/convolution.ts';
import { deconv2d, type DeconvolutionParameters } from './definitions/deconvolution.ts';
import { dropout, dropoutBackward, type DropoutParameters } from './definitions/dropout.ts';
import { activation, add } from './definitions/elementwise.ts';
import { lrn, type LrnParameters } from './definitions/lrn.ts';
import { matmul, type MatmulParameters, type Transposes } from './definitions/matmul.ts';
import { poolBackward } from './definitions/pooling-backward.ts';
import { pool, type PoolParameters } from './definitions/pooling.ts';
import { sparseMatmul } from './definitions/sparse-matmul.ts';
import type { Activation, ActivationParameters } from './kernels/activation.ts';
import type { OperatorDefinition } from './plan/plan.ts';
import { type OperatorsOptions, PlanRunner } from './plan-runner.ts';
import { refusal } from './signature.ts';
import type { Tensor } from './tensor.ts';
import { Tensors } from './tensors.ts';

export type MatmulOptions = Partial<MatmulParameters> & { bias?: Tensor };
export type ConvolutionOptions = Partial<ConvolutionParameters> & { bias?: Tensor };
export type DeconvolutionOptions = Partial<DeconvolutionParameters> & { bias?: Tensor };
export type DropoutOptions = Partial<DropoutParameters> & { seed: number };

/** One value for each channel. A training call updates `mean` and `variance` in place. */
export interface BatchNormWeights {
  scale: Tensor;
  offset: Tensor;
  mean: Tensor;
  variance: Tensor;
}

/** The engine copies it during the call. */
const SEED = new Uint32Array(2);

function withBias(first: Tensor, second: Tensor, options: { bias?: Tensor }): Tensor[] {
  return options?.bias === undefined ? [first, second] : [first, second, options.bias];
}

/** Each operator enqueues its kernels and returns a new f32 tensor at once. Images are [batch, height, width, channels]. */
export class Operators extends Tensors {
  private readonly runner: PlanRunner;

  constructor(engine: Engine, options: OperatorsOptions) {
    super(engine);
    this.runner = new PlanRunner(engine, options);
  }

  /** Multiplies the last two axes. Leading axes are a batch, and one side may lack them. */
  matmul(left: Tensor, right: Tensor, options: MatmulOptions = {}): Tensor {
    return this.call(matmul, withBias(left, right, options), options);
  }

  /** The same product, for a left matrix that is mostly zeros. */
  sparseMatmul(left: Tensor, right: Tensor, options: Partial<Transposes> = {}): Tensor {
    return this.call(sparseMatmul, [left, right], options);
  }

  /** The filter is [height, width, input channels / groups, output channels]. */
  conv2d(input: Tensor, filter: Tensor, options: ConvolutionOptions = {}): Tensor {
    return this.call(conv2d, withBias(input, filter, options), options);
  }

  /** The transpose of `conv2d`, with its filter: [height, width, output channels / groups, input channels]. */
  deconv2d(input: Tensor, filter: Tensor, options: DeconvolutionOptions = {}): Tensor {
    return this.call(deconv2d, withBias(input, filter, options), options);
  }

  batchNorm(input: Tensor, weights: BatchNormWeights, options: Partial<BatchNormParameters> = {}): Tensor {
    const { scale, offset, mean, variance } = weights ?? {};
    const inputs = [input, scale, offset, mean, variance];
    const isShared = (updated: Tensor): boolean =>
      inputs.filter((other) => other?.buffer === updated?.buffer).length > 1;
    if (options?.training && (isShared(mean) || isShared(variance))) {
      throw refusal(
        batchNorm.name,
        inputs,
        'training updates the mean and the variance, so each needs a tensor of its own',
      );
    }
    return this.call(batchNorm, inputs, options);
  }

  activation(input: Tensor, kind: Activation, options?: { alpha?: number }): Tensor {
    if (kind === undefined) throw refusal(activation.name, [input], 'it needs the kind of activation');
    if (options === undefined) return this.call(activation, [input], { activation: kind });
    return this.call(
      activation,
      [input],
      typeof options === 'object' ? { ...options, activation: kind } : options,
    );
  }

  add(left: Tensor, right: Tensor, options: Partial<ActivationParameters> = {}): Tensor {
    return this.call(add, [left, right], options);
  }

  concat(inputs: readonly Tensor[], options: Partial<ConcatParameters> = {}): Tensor {
    if (!Array.isArray(inputs)) throw refusal(concat.name, [inputs], 'it takes an array of tensors');
    return this.call(concat, inputs, options);
  }

  /** Local response normalisation across channels. */
  lrn(input: Tensor, options: Partial<LrnParameters> = {}): Tensor {
    return this.call(lrn, [input], options);
  }

  pool(input: Tensor, options: Partial<PoolParameters> = {}): Tensor {
    return this.call(pool, [input], options);
  }

  /** The gradient of `pool`'s input, from that of its result. */
  poolBackward(gradient: Tensor, input: Tensor, options: Partial<PoolParameters> = {}): Tensor {
    return this.call(poolBackward, [gradient, input], options);
  }

  dropout(input: Tensor, options: DropoutOptions): Tensor {
    return this.callSeeded(dropout, input, options);
  }

  /** The gradient of `dropout`'s input, given the same options. */
  dropoutBackward(gradient: Tensor, options: DropoutOptions): Tensor {
    return this.callSeeded(dropoutBackward, gradient, options);
  }

  /** Lets go of the caches now. Closing the engine does so too. */
  close(): void {
    this.runner.close();
  }

  private call(
    definition: OperatorDefinition,
    inputs: readonly Tensor[],
    options: object,
    uniform?: Uint32Array,
  ): Tensor {
    return this.engine.span(definition.name, () => {
      const prepared = this.runner.prepare(definition, inputs, options);
      const buffers = inputs.map((input) => input.buffer);
      const output = this.engine.buffer(
        { bytes: prepared.outputBytes, zeroed: false },
        { label: prepared.outputLabel },
      );
      buffers.push(output);
      try {
        this.runner.run(prepared, buffers, uniform);
      } catch (error) {
        this.engine.release(output);
        throw error;
      }
      return this.owning(prepared.output, output);
    });
  }

  /** The seed travels as a uniform, since in the signature it would compile a kernel on every step. */
  private callSeeded(definition: OperatorDefinition, input: Tensor, options: DropoutOptions): Tensor {
    const seed = options?.seed;
    if (!Number.isSafeInteger(seed) || seed < 0) {
      throw refusal(definition.name, [input], `seed must be a whole number from 0 up, not ${seed}`);
    }
    SEED[0] = seed;
    SEED[1] = seed / 2 ** 32;
    return this.call(definition, [input], options, SEED);
  }
}

/** Call it once on each thread that runs operators. */
export function createOperators(engine: Engine, options: OperatorsOptions = {}): Operators {
  return new Operators(engine, options);
}
