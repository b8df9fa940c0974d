export type { BatchNormParameters } from './definitions/batch-norm.ts';
export type { LrnParameters } from './definitions/lrn.ts';
export type { PoolKind, PoolParameters } from './definitions/pooling.ts';
export type { Activation } from './kernels/activation.ts';
export {
  type BatchNormWeights,
  type ConvolutionOptions,
  createOperators,
  type DeconvolutionOptions,
  type DropoutOptions,
  type MatmulOptions,
  type Operators,
} from './operators.ts';
export type { OperatorsOptions } from './plan-runner.ts';
export type { ElementType, Shape } from './plan/shape.ts';
export type { Padding } from './plan/window.ts';
export type { Tensor } from './tensor.ts';
export type { TensorOptions } from './tensors.ts';
