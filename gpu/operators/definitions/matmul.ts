import { ACTIVATION_DEFAULTS, type ActivationParameters } from '../kernels/activation.ts';
import { addProduct } from '../kernels/choose-product.ts';
import type { Product } from '../kernels/product.ts';
import { checkFlag, checkShape } from '../plan/checks.ts';
import { demand, type OperatorDefinition, type PlanBuilder } from '../plan/plan.ts';
import { elementCount } from '../plan/shape.ts';

export interface Transposes {
  transposeLeft: boolean;
  transposeRight: boolean;
}

export type MatmulParameters = Transposes & ActivationParameters;

export const NO_TRANSPOSES: Transposes = { transposeLeft: false, transposeRight: false };

export function matrixProduct(builder: PlanBuilder, parameters: MatmulParameters): Product {
  const [left, right, bias] = builder.inputs;
  const { transposeLeft, transposeRight } = parameters;
  checkFlag('transposeLeft', transposeLeft);
  checkFlag('transposeRight', transposeRight);
  demand(left.shape.length >= 2 && right.shape.length >= 2, 'both sides need at least two axes');
  const [rows, depth] = transposeLeft ? left.shape.slice(-2).reverse() : left.shape.slice(-2);
  const [rightDepth, columns] = transposeRight ? right.shape.slice(-2).reverse() : right.shape.slice(-2);
  demand(depth === rightDepth, `the left side has ${depth} columns, and the right side ${rightDepth} rows`);
  const [leftBatch, rightBatch] = [left, right].map(({ shape }) => shape.slice(0, -2));
  demand(
    leftBatch.length === 0 || rightBatch.length === 0 || leftBatch.join() === rightBatch.join(),
    'the leading axes must be equal, or missing on one side',
  );
  if (bias) checkShape('the bias', bias, [columns]);

  const batchShape = leftBatch.length > 0 ? leftBatch : rightBatch;
  // With one right side for all, the left matrices are just one tall matrix.
  const isStacked = rightBatch.length === 0 && !transposeLeft;
  const count = elementCount(batchShape);
  const leftBatchStride = leftBatch.length > 0 ? rows * depth : 0;
  const rightBatchStride = rightBatch.length > 0 ? depth * columns : 0;
  return {
    batches: isStacked ? 1 : count,
    rows: isStacked ? count * rows : rows,
    columns,
    depth,
    taps: 1,
    left: { slot: left, depthStride: transposeLeft ? rows : 1, isPadded: false },
    right: {
      slot: right,
      depthStride: transposeRight ? 1 : columns,
      columnStride: transposeRight ? depth : 1,
    },
    bias,
    output: builder.output([...batchShape, rows, columns]),
    activation: parameters,
    addressing: {
      rowOrigin: `return vec3i(i32(batch * ${leftBatchStride} + row * ${transposeLeft ? 1 : depth}));`,
      tapCount: 'return 1;',
      tap: `return vec3i(i32(batch * ${rightBatchStride}));`,
      leftOffset: 'return origin.x;',
      outputOffset: `return i32((batch * ${rows} + row) * ${columns});`,
      biasOffset: '0',
    },
  };
}

export const matmul: OperatorDefinition<MatmulParameters> = {
  name: 'matmul',
  defaults: { ...NO_TRANSPOSES, ...ACTIVATION_DEFAULTS },
  perCall: ['bias'],
  takesBf16: true,
  build: (builder, parameters) => addProduct(builder, matrixProduct(builder, parameters)),
};
