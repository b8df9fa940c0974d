import { expect, test } from 'vitest';
import { createOperators, type Operators, type Tensor, UserError } from '../../gpu/index.ts';
import { countOf } from './reference.ts';
import { setUpOperators } from './support.ts';

const rig = setUpOperators();
const zeros = (...shape: number[]) => rig.ops.tensor(new Float32Array(countOf(shape)), shape);
const values = async (tensor: Tensor) => [...(await rig.ops.read(tensor))];

test('bf16 rounds to nearest, ties to even, and keeps what is not finite', async () => {
  const given = [1 + 2 ** -8, 1 + 3 * 2 ** -8, 1 + 2 ** -8 + 2 ** -20, -0, NaN, -Infinity, 3.4e38];
  const tensor = rig.ops.tensor(given, [7], { type: 'bf16' });
  expect(await values(tensor)).toEqual([1, 1 + 2 ** -6, 1 + 2 ** -7, -0, NaN, -Infinity, Infinity]);
});

test('a reshaped tensor shares its memory, and outlives the original', async () => {
  const original = rig.ops.tensor([1, 2, 3, 4, 5, 6]);
  const view = rig.ops.reshape(original, [-1, 2]);
  rig.ops.write(original, [6, 5, 4, 3, 2, 1]);
  original.dispose();
  original.dispose();
  zeros(6);
  expect(view.shape).toEqual([3, 2]);
  expect(await values(view)).toEqual([6, 5, 4, 3, 2, 1]);
});

test('a wrapped buffer may be longer than the tensor, and stays its owner’s', async () => {
  const buffer = rig.engine.buffer(Float32Array.of(-1, 2, 3));
  const wrapped = rig.ops.wrap(buffer, [2]);
  expect(await values(rig.ops.activation(wrapped, 'relu'))).toEqual([0, 2]);
  wrapped.dispose();
  expect([...new Float32Array(await rig.engine.read(buffer))]).toEqual([-1, 2, 3]);
});

test('a scope frees all but what it returns, which passes to the scope around it', async () => {
  const one = rig.ops.tensor([1]);
  const made: Tensor[] = [];
  const double = (tensor: Tensor) => made[made.push(rig.ops.add(tensor, tensor)) - 1];
  const { eight } = rig.ops.scope(() => ({ eight: double(rig.ops.scope(() => [double(double(one))])[0]) }));
  expect(() => rig.ops.scope(() => rig.ops.matmul(double(one), one))).toThrow('two axes');
  expect([await values(one), await values(eight)]).toEqual([[1], [8]]);
  for (const freed of made.filter((tensor) => tensor !== eight))
    expect(() => freed.buffer).toThrow('disposed');
});

test('a kernel covers more workgroups than one dimension of a dispatch can', async () => {
  // One channel gives an invocation for each pixel.
  const count = 65_536 * 256 + 3;
  const input = rig.ops.tensor(
    new Float32Array(count).map((_, at) => at % 1000),
    [count, 1],
  );
  const output = await rig.ops.read(rig.ops.concat([input]));
  expect(output.findIndex((value, at) => value !== at % 1000)).toBe(-1);
});

test('a call on a released buffer leaves no result behind', () => {
  const buffer = rig.engine.buffer({ bytes: 4 });
  const wrapped = rig.ops.wrap(buffer, [1]);
  rig.engine.release(buffer);
  const { liveBytes } = rig.engine.stats();
  expect(() => rig.ops.add(wrapped, wrapped)).toThrow('released');
  expect(rig.engine.stats().liveBytes).toBe(liveBytes);
});

test('closing operators, even twice, leaves others on the same caches working', async () => {
  const other = createOperators(rig.engine);
  const one = other.tensor([1]);
  other.close();
  other.close();
  expect(() => other.add(one, one)).toThrow('closed');
  expect(await values(rig.ops.add(one, one))).toEqual([2]);
});

const weights = (channels: number) => ({
  scale: zeros(channels),
  offset: zeros(channels),
  mean: zeros(channels),
  variance: zeros(channels),
});
const image = () => zeros(1, 4, 4, 3);

// Some calls are ones that only JavaScript lets through.
const refused: [string, (ops: Operators) => unknown][] = [
  [
    'matmul(f32[2,3], f32[4,5]): the left side has 3 columns, and the right side 4 rows.',
    (ops) => ops.matmul(zeros(2, 3), zeros(4, 5)),
  ],
  ['matmul(f32[2,1,1], f32[3,1,1]): the leading axes', (ops) => ops.matmul(zeros(2, 1, 1), zeros(3, 1, 1))],
  [
    'matmul(f32[1,1], f32[1,2], f32[3]): the bias must have the shape [2]',
    (ops) => ops.matmul(zeros(1, 1), zeros(1, 2), { bias: zeros(3) }),
  ],
  [
    'matmul(f32[1,1], undefined): every input must be a tensor',
    (ops) => ops.matmul(zeros(1, 1), undefined as never),
  ],
  ['f32[200000,200000] takes 160000000000 bytes', (ops) => ops.matmul(zeros(200_000, 1), zeros(1, 200_000))],
  [
    'sparseMatmul(f32[2,2,2], f32[2,2]): both sides must have two axes',
    (ops) => ops.sparseMatmul(zeros(2, 2, 2), zeros(2, 2)),
  ],
  [
    'conv2d(f32[1,4,4,3], f32[1,1,2,8]): the input has 3 channels',
    (ops) => ops.conv2d(image(), zeros(1, 1, 2, 8)),
  ],
  [
    'conv2d(f32[1,4,4,3], f32[5,1,3,1]): the window spans 5 pixels',
    (ops) => ops.conv2d(image(), zeros(5, 1, 3, 1)),
  ],
  [
    'conv2d(f32[4,3], f32[1,1,3,1]): the input must have the shape',
    (ops) => ops.conv2d(zeros(4, 3), zeros(1, 1, 3, 1)),
  ],
  ['4 channels do not split into 3 groups', (ops) => ops.conv2d(image(), zeros(1, 1, 1, 4), { groups: 3 })],
  [
    'stride must be a whole number from 1 up',
    (ops) => ops.conv2d(image(), zeros(1, 1, 3, 1), { stride: [1, 0] }),
  ],
  ['padding must be', (ops) => ops.conv2d(image(), zeros(1, 1, 3, 1), { padding: 'full' as never })],
  ['there is no option strides', (ops) => ops.conv2d(image(), zeros(1, 1, 3, 1), { strides: 2 } as never)],
  [
    'deconv2d(f32[1,4,4,3], f32[1,1,2,3]): an output of size [9,9]',
    (ops) => ops.deconv2d(image(), zeros(1, 1, 2, 3), { outputSize: 9 }),
  ],
  [
    'batchNorm(f32[1,4,4,3], f32[2], f32[2], f32[2], f32[2]): the scale must',
    (ops) => ops.batchNorm(image(), weights(2)),
  ],
  [
    'a tensor of its own',
    (ops) => {
      const all = weights(3);
      return ops.batchNorm(image(), { ...all, mean: all.offset }, { training: true });
    },
  ],
  ['activation(f32[1]): the activation must be one of', (ops) => ops.activation(zeros(1), 'swish' as never)],
  [
    'activation(bf16[1]): it takes only f32',
    (ops) => ops.activation(ops.tensor([1], [1], { type: 'bf16' }), 'relu'),
  ],
  ['add(f32[2], f32[1,2]): the right side must', (ops) => ops.add(zeros(2), zeros(1, 2))],
  [
    'concat(f32[2,3], f32[3,3]): the shapes may differ only along axis 1',
    (ops) => ops.concat([zeros(2, 3), zeros(3, 3)]),
  ],
  ['concat(f32[2]): there is no axis 1', (ops) => ops.concat([zeros(2)], { axis: 1 })],
  ['concat(): it needs at least one tensor', (ops) => ops.concat([])],
  ['lrn(f32[1,4,4,3]): beta must be a finite number', (ops) => ops.lrn(image(), { beta: NaN })],
  ['pool(f32[1,4,4,3]): the padding must be smaller', (ops) => ops.pool(image(), { padding: 2 })],
  [
    'poolBackward(f32[1,4,4,3], f32[1,4,4,3]): the gradient must have the shape [1,2,2,3]',
    (ops) => ops.poolBackward(image(), image()),
  ],
  ['dropout(f32[2]): rate must be below 1', (ops) => ops.dropout(zeros(2), { seed: 1, rate: 1 })],
  ['dropout(f32[2]): seed must be', (ops) => ops.dropout(zeros(2), { seed: 0.5 })],
  ['reshape(f32[6]): its 6 values do not fill', (ops) => ops.reshape(zeros(6), [4, -1])],
  ['tensor: f32[2,2] holds 4 values, not 3', (ops) => ops.tensor([1, 2, 3], [2, 2])],
  ['tensor: a shape is a list', (ops) => ops.tensor([], [0])],
  ['wrap: f32[3] takes 12 bytes', (ops) => ops.wrap(zeros(2).buffer, [3])],
  ['must not return a promise', (ops) => ops.scope(async () => zeros(1))],
  [
    'cache must be one of per-thread, shared',
    () => createOperators(rig.engine, { cache: 'global' as never }),
  ],
  ['createOperators has no option size', () => createOperators(rig.engine, { size: 3 } as never)],
  ['its options go in an object, not as 0', (ops) => ops.concat([zeros(1, 2), zeros(1, 2)], 0 as never)],
  ['its options go in an object, not as 0.1', (ops) => ops.activation(zeros(1), 'leakyRelu', 0.1 as never)],
  [
    'one flat list of numbers',
    (ops) =>
      ops.tensor([
        [1, 2],
        [3, 4],
      ] as never),
  ],
  ['tensor takes its options as an object', (ops) => ops.tensor([1], [1], 'bf16' as never)],
];

test.each(refused)('refuses: %s', (message, call) => {
  expect(() => call(rig.ops)).toThrow(UserError);
  expect(() => call(rig.ops)).toThrow(message);
});
