import { globals } from 'webgpu';
import { expect, onTestFinished, test, vi } from 'vitest';
import { recordedEngine, rowsFlagged } from './recorded-engine.ts';
import { UserError } from '../../gpu/index.ts';
import { CommandFlag } from '../../trace/model/kinds.ts';
import { kernelsOf, wordsOf } from './kernels.mjs';

const needsEightWords = {
  name: 'wide',
  code: `@group(0) @binding(0) var<storage, read_write> out: array<u32, 8>;
    @compute @workgroup_size(1) fn main() { out[7] = 1u; }`,
};

test('a WGSL error gives the kernel, line and column', async () => {
  const { engine, trace } = await recordedEngine();
  const code = '@compute @workgroup_size(1)\nfn main() {\n  let a = missing;\n}';
  const message = `WGSL error in kernel "broken", line 3, column 11: unresolved value 'missing'`;
  expect(() => engine.kernel({ name: 'broken', code })).toThrow(message);
  expect(trace().errors).toMatchObject([{ message, location: expect.stringContaining('failures.test.ts') }]);
  expect(() => engine.kernel({ name: 'huge', code: '@compute @workgroup_size(99999) fn main() {}' })).toThrow(
    /"huge".*99999/,
  );
});

test('mistakes in a call are refused at once, and leave the engine working', async () => {
  const { engine } = await recordedEngine();
  const { engine: other } = await recordedEngine();
  const { double, bump } = kernelsOf(engine);
  const [a, gone] = ['a', 'gone'].map((label) => engine.buffer({ bytes: 8 }, { label }));
  engine.release(gone);
  const mistakes = [
    [() => engine.run(double, { bindings: [a], workgroups: 1 }), 'takes 2 bindings (a, out), not 1'],
    [() => engine.run(double, { bindings: [a, a], workgroups: 1 }), 'buffer "a" as both "a" and "out"'],
    [
      () => engine.run(double, { bindings: [a, gone], workgroups: 1 }),
      '"out" of kernel "double" has a buffer that was released',
    ],
    [() => engine.run(bump, { bindings: [other.buffer({ bytes: 4 })], workgroups: 1 }), 'another engine'],
    [() => engine.run(bump, { bindings: [new Uint32Array(2)], workgroups: 1 }), 'Only a uniform'],
    [() => engine.run(bump, { bindings: [null], workgroups: 1 }), 'needs a buffer'],
    [() => engine.run(bump, { bindings: [a], workgroups: 1.5 }), 'whole workgroup counts'],
    [() => engine.run(bump, { bindings: [a], workgroups: 2 ** 32 }), 'whole workgroup counts'],
    [() => engine.run(bump, { bindings: [a], workgroups: 1, waitFor: [other.userEvent()] }), 'Only events'],
    [
      () => engine.write(a, new Uint32Array(3)),
      'Cannot write 12 bytes at offset 0 of buffer "a", which has 8',
    ],
    [() => engine.write(a, new Uint8Array(3)), 'multiple of 4'],
    [() => engine.copy(a, a), 'onto itself'],
    [
      () => engine.write(a, Uint32Array.of(1), 4),
      'write takes its options as an object: { offset, waitFor }',
    ],
    [() => engine.clear(a, { size: 4 }), 'clear has no option size'],
    [() => engine.copy(a, gone, { offset: 4 }), 'copy has no option offset'],
    [() => engine.run(bump, { bindings: [a], workgroups: 1, wait: [] }), 'run has no option wait'],
    [() => engine.run(bump, { bindings: { out: a }, workgroups: 1 }), '(out), as an array'],
    [() => engine.buffer({ bytes: 4 }, 'name'), 'buffer takes its options as an object'],
    [() => engine.kernel({ ...needsEightWords, constants: { n: true } }), 'n must be a finite number'],
    [() => engine.sharedCache({ name: 'pipelines' }), 'Choose another name'],
    [() => engine.threadLocalCache({ name: 'mine', size: 3 }), 'has no option size'],
    [() => engine.threadLocalCache({ name: 'mine' }).has([2, 3]), 'A cache key is'],
    [() => engine.buffer([1, 2]), 'needs a typed array'],
    [() => engine.buffer({ bytes: -4 }), 'whole number'],
    [() => engine.kernel({ name: 'none', code: 'fn helper() {}' }), 'no @compute function'],
  ];
  for (const [mistake, message] of mistakes) {
    expect(mistake).toThrow(message);
    expect(mistake).toThrow(UserError);
  }
  await expect(engine.read(gone)).rejects.toThrow('released');
  await expect(engine.read(a, { size: 4 })).rejects.toThrow('read has no option size');
  await expect(recordedEngine({ order: 'sideways' })).rejects.toThrow('order must be one of');
  engine.run(bump, { bindings: [a], workgroups: 1 });
  expect(await wordsOf(engine, a)).toEqual([1, 1]);
  await engine.close();
  expect(() => engine.clear(a)).toThrow('closed');
});

test.each(['out-of-order', 'waves'])(
  'a validation error fails its command and its dependants, and no others: %s',
  async (order) => {
    const { engine, trace } = await recordedEngine({ order });
    const { double, bump } = kernelsOf(engine);
    const [small, derived, innocent] = [0, 1, 2].map(() => engine.buffer({ bytes: 8 }));
    const before = engine.run(bump, { bindings: [innocent], workgroups: 1 });
    const invalid = engine.run(engine.kernel(needsEightWords), { bindings: [small], workgroups: 1 });
    const dependant = engine.run(double, { bindings: [small, derived], workgroups: 1 });
    await expect(engine.read(derived)).rejects.toThrow(/Kernel "wide" cannot run.*too small/);
    await before;
    expect([invalid.status, dependant.status]).toEqual(['failed', 'failed']);
    expect(await wordsOf(engine, innocent)).toEqual([1, 1]);
    engine.write(small, Uint32Array.of(4, 5));
    expect(await wordsOf(engine, small)).toEqual([4, 5]);
    await engine.close();
    expect([rowsFlagged(trace(), CommandFlag.failed).length, trace().errors.length]).toEqual([3, 1]);
  },
);

test('a failure that nobody waited for comes out of finish, once', async () => {
  const { engine } = await recordedEngine();
  engine.run(engine.kernel(needsEightWords), { bindings: [engine.buffer({ bytes: 4 })], workgroups: 1 });
  await expect(engine.finish()).rejects.toThrow('"wide"');
  await engine.finish();
});

test('a buffer that the device cannot hold fails the commands on it', async () => {
  const { engine } = await recordedEngine();
  const vast = engine.buffer({ bytes: 2 ** 45 }, { label: 'vast' });
  await expect(engine.clear(vast).then()).rejects.toThrow('buffer "vast". The device has no memory');
  await expect(engine.read(vast, { bytes: 4 })).rejects.toThrow('buffer "vast". The device has no memory');
  await expect(engine.read(vast)).rejects.toThrow('no memory');
  expect(await wordsOf(engine, engine.buffer(Uint32Array.of(1)))).toEqual([1]);
});

test('a failed user event fails its dependants, and one never set does not hang close', async () => {
  const { engine } = await recordedEngine();
  const [failing, forgotten] = [engine.userEvent(), engine.userEvent()];
  const read = engine.read(engine.buffer({ bytes: 4 }), { waitFor: [failing] });
  const stuck = engine.clear(engine.buffer({ bytes: 4 }), { waitFor: [forgotten] });
  failing.fail(new Error('no input'));
  await expect(read).rejects.toThrow('no input');
  await expect(engine.close()).rejects.toThrow('never completed');
  expect(stuck.status).toBe('failed');
});

test.each(['kernel', 'off'])(
  'a lost device fails all that is pending and all that follows: timing %s',
  async (timing) => {
    const requestDevice = vi.spyOn(globals.GPUAdapter.prototype, 'requestDevice');
    onTestFinished(() => requestDevice.mockRestore());
    const { engine, trace } = await recordedEngine({ timing });
    const [a, b] = [engine.buffer(Uint32Array.of(1)), engine.buffer({ bytes: 4 })];
    const held = engine.clear(b, { waitFor: [engine.userEvent()] });
    (await requestDevice.mock.results[0].value).destroy();
    const pending = [engine.clear(a), held, engine.read(a)];
    const outcomes = await Promise.allSettled(pending);
    expect(outcomes.map(({ reason }) => reason?.message)).toEqual(
      pending.map(() => expect.stringContaining('device was lost')),
    );
    await expect(engine.read(a)).rejects.toThrow('device was lost');
    await engine.close();
    expect(trace().errors).toHaveLength(1);
  },
);
