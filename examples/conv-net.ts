// A branching conv net in three orders
// Three inception blocks, each with four branches that do not depend on one another. The same network runs
// in order, which needs no barriers of the engine's and overlaps nothing; out of order; and in waves, which gives
// the same result with the fewest barriers.
import assert from 'node:assert/strict';
import { createEngine, createOperators, type Operators, type Tensor } from 'queuescope';

const SIDE = 16;
const CHANNELS = 32;
const BRANCH = CHANNELS / 4;
const STEPS = 5;

/** The same made-up values on every run, small enough that the layers' outputs stay near one. */
function madeUp(ops: Operators, label: string, shape: number[]): Tensor {
  const count = shape.reduce((product, size) => product * size);
  const scale = 2 / Math.sqrt(count / shape.at(-1)!);
  const values = Float32Array.from({ length: count }, (_, at) => scale * Math.sin(at * at + label.length));
  return ops.tensor(values, shape, { label });
}

type Layer = (input: Tensor) => Tensor;

function convolution(ops: Operators, label: string, side: number, inputs: number): Layer {
  const filter = madeUp(ops, label, [side, side, inputs, BRANCH]);
  return (input) => ops.conv2d(input, filter, { padding: 'same', activation: 'relu' });
}

function inception(ops: Operators, name: string): Layer {
  const direct = convolution(ops, `${name} 1x1`, 1, CHANNELS);
  const before3 = convolution(ops, `${name} before 3x3`, 1, CHANNELS);
  const wide3 = convolution(ops, `${name} 3x3`, 3, BRANCH);
  const before5 = convolution(ops, `${name} before 5x5`, 1, CHANNELS);
  const wide5 = convolution(ops, `${name} 5x5`, 5, BRANCH);
  const afterPool = convolution(ops, `${name} after pool`, 1, CHANNELS);
  // Written branch by branch, as people do. Only waves regroups the first layers of all four.
  return (input) =>
    ops.concat([
      direct(input),
      wide3(before3(input)),
      wide5(before5(input)),
      afterPool(ops.pool(input, { window: 3, stride: 1, padding: 'same' })),
    ]);
}

async function classify(order: 'in-order' | 'out-of-order' | 'waves'): Promise<Float32Array> {
  const engine = await createEngine({ order });
  const ops = createOperators(engine, { name: `operators (${order})` });
  const image = madeUp(ops, 'image', [1, SIDE, SIDE, CHANNELS]);
  const blocks = ['block 1', 'block 2', 'block 3'].map((name) => inception(ops, name));
  const classifier = madeUp(ops, 'classifier', [CHANNELS, 10]);

  const step = (): Tensor => {
    const features = blocks.reduce((input, block) => block(input), image);
    const means = ops.pool(features, { kind: 'average', window: 'global' });
    return ops.matmul(ops.reshape(means, [1, CHANNELS]), classifier);
  };
  let scores: Float32Array = new Float32Array();
  for (let count = 0; count < STEPS; count++) {
    // The scope frees every tensor of a step but the one that it returns.
    const result = ops.scope(step);
    scores = await ops.read(result);
    result.dispose();
  }
  console.log(`${order}: ${engine.stats().barriers} barriers`);
  await engine.close();
  return scores;
}

const expected = await classify('in-order');
assert.ok(expected.every(Number.isFinite) && new Set(expected).size === expected.length);
assert.deepEqual(await classify('out-of-order'), expected);
assert.deepEqual(await classify('waves'), expected);
console.log('All three orders give the same scores, bit for bit.');
