import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { cacheLog, recordedEngine } from './recorded-engine.ts';
import { signatureKey } from '../../gpu/index.ts';

describe.each([false, true])('take and return, shared: %s', (shared) => {
  test('an entry has one user, and the last returned is the first taken', async () => {
    const { engine, trace } = await recordedEngine();
    const cache = engine.takeAndReturnCache({ name: 'plans', shared });
    let made = 0;
    const [first, second] = [0, 1].map(() => cache.take('k', () => ++made));
    expect([first.value, second.value, cache.outstanding, cache.size]).toEqual([1, 2, 2, 0]);
    cache.giveBack(second);
    cache.giveBack(first);
    expect(() => cache.giveBack(first)).toThrow('not out');
    expect(cache.take('k', () => ++made).value).toBe(1);
    expect(cacheLog(trace(), 'plans')).toEqual(['miss k', 'miss k', 'return k', 'return k', 'hit k']);
    expect(trace().caches).toContainEqual({
      name: 'plans',
      capacity: 40,
      policy: 'exclusive',
      perThread: !shared,
      holds: 'other',
    });
  });

  test('it behaves as a list in order of return, with entries that are out counted', async () => {
    const { engine } = await recordedEngine();
    const steps = fc.array(fc.tuple(fc.boolean(), fc.nat(4)), { maxLength: 80, size: 'max' });
    const property = fc.property(fc.constantFrom(1, 3, 6, Infinity), steps, (capacity, program) => {
      const [disposed, evicted, idle, out] = [[], [], [], []];
      const cache = engine.takeAndReturnCache({
        name: 'model',
        capacity,
        shared,
        dispose: (v) => disposed.push(v),
      });
      program.forEach(([takes, number], step) => {
        if (!takes && out.length > 0) {
          const [lease] = out.splice(number % out.length, 1);
          cache.giveBack(lease);
          idle.push(lease);
          return;
        }
        const at = idle.findLastIndex(({ key }) => key === String(number));
        const expected = at < 0 ? step : idle.splice(at, 1)[0].value;
        while (at < 0 && idle.length > 0 && idle.length + out.length >= capacity)
          evicted.push(idle.shift().value);
        out.push(cache.take(number, () => step));
        expect(out.at(-1).value).toBe(expected);
      });
      expect([disposed, cache.size]).toEqual([evicted, idle.length]);
      for (const lease of out) cache.giveBack(lease);
      cache.release();
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });

  test('closing with entries out is reported', async () => {
    const { engine, trace } = await recordedEngine();
    engine.takeAndReturnCache({ name: 'plans', shared }).take('k', () => 1);
    await expect(engine.close()).rejects.toThrow('"plans" was closed with 1 of its entries taken');
    expect(trace().errors).toHaveLength(1);
  });
});

describe.each(['threadLocalCache', 'sharedCache'])('%s', (kind) => {
  test('evicts the least recently used, and releases the buffers made for it and no others', async () => {
    const { engine, trace } = await recordedEngine();
    const weights = engine.buffer({ bytes: 16 });
    const cache = engine[kind]({ name: 'tables', capacity: 2 });
    for (const key of ['a', 'b', 'a', 'c'])
      cache.getOrAdd(key, () => [weights, engine.buffer({ bytes: 64 })]);
    expect([cache.has('a'), cache.has('b'), cache.size, engine.stats().liveBytes]).toEqual([
      true,
      false,
      2,
      144,
    ]);
    cache.remove('a');
    cache.clear();
    expect(engine.stats().liveBytes).toBe(16);
    expect(cacheLog(trace(), 'tables').join()).toBe(
      'miss a,miss b,hit a,miss c,eviction b,removal a,removal c',
    );
  });

  test('lives until its last release', async () => {
    const { engine } = await recordedEngine();
    const disposed = [];
    const cache = engine[kind]({ name: 'tables', dispose: (value) => disposed.push(value) });
    expect(engine[kind]({ name: 'tables' })).toBe(cache);
    expect(() => engine.takeAndReturnCache({ name: 'tables' })).toThrow('another kind');
    cache.retain().getOrAdd('a', () => 1);
    cache.release();
    cache.release();
    expect([cache.size, disposed]).toEqual([1, []]);
    cache.release();
    expect(disposed).toEqual([1]);
    expect(() => cache.size).toThrow('closed');
  });

  test('keeps nothing of a create that throws', async () => {
    const { engine } = await recordedEngine();
    const cache = engine[kind]({ name: 'tables' });
    const create = () => engine.copy(engine.buffer({ bytes: 64 }), null);
    expect(() => cache.getOrAdd('a', create)).toThrow('needs a buffer');
    expect([cache.size, engine.stats().liveBytes]).toEqual([0, 0]);
  });
});

test('every part of a signature tells operators apart, and the order of parameters does not', async () => {
  const { engine } = await recordedEngine();
  const base = { operator: 'pool', parameters: { stride: 2, mode: 'max' }, shapes: [[2, 3]], type: 'f32' };
  const changes = [
    {},
    { parameters: { mode: 'max', stride: 2 } },
    { operator: 'conv' },
    { parameters: { stride: '2', mode: 'max' } },
    { shapes: [[2], [3]] },
    { type: 'bf16' },
    { training: true },
  ];
  const cache = engine.operatorCache({ name: 'operators' });
  expect(changes.map((change, index) => cache.getOrAdd({ ...base, ...change }, () => index))).toEqual([
    0, 0, 2, 3, 4, 5, 6,
  ]);
  expect(signatureKey(base)).toBe('pool mode="max" stride=2 2x3 f32');
});

test('scratch memory grows, never shrinks, and is kept apart by slot', async () => {
  const { engine } = await recordedEngine();
  const first = engine.scratch(64);
  expect(engine.scratch(16)).toBe(first);
  expect(engine.scratch(16, 'other')).not.toBe(first);
  expect(engine.scratch(1024).bytes).toBe(1024);
  expect(engine.stats().liveBytes).toBe(1024 + 16);
});

test('scratch memory does not grow past what a kernel can bind', async () => {
  const { engine } = await recordedEngine({ adapter: 'null' });
  const most = engine.limits.maxStorageBufferBindingSize;
  engine.scratch(most - 8);
  expect(engine.scratch(most - 4).bytes).toBe(most);
});
