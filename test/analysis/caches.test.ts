import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../trace/analysis/index.ts';
import { repeat, sketch } from './sketch.ts';

const seeded = { seed: 6, numRuns: 150 };

/** What a real least-recently-used cache would log. A negative number removes that key. */
function logOf(keys: number[], capacity: number) {
  let held: number[] = [];
  return keys.flatMap((key) => {
    const isHeld = held.includes(Math.abs(key));
    held = held.filter((other) => other !== Math.abs(key));
    if (key < 0) return `removal k${-key}`;
    held = [key, ...held].slice(0, capacity);
    return `${isHeld ? 'hit' : 'miss'} k${key}`;
  });
}
const hitsIn = (log: string[]) => log.filter((line) => line.startsWith('hit')).length;
const cacheOf = (log: string[], cache = {}, scope = null) => analyze(sketch(log, { cache }), scope).caches[0];

/** Tries every choice of what to evict. */
function mostHits(keys: number[], capacity: number, held: number[] = []): number {
  if (keys.length === 0) return 0;
  const [key, ...rest] = keys;
  if (held.includes(key)) return 1 + mostHits(rest, capacity, held);
  if (held.length < capacity) return mostHits(rest, capacity, [...held, key]);
  return Math.max(...held.map((_, slot) => mostHits(rest, capacity, held.with(slot, key))));
}

test('one log gives the hits of every capacity, with removals too', () => {
  const key = fc.oneof(
    { arbitrary: fc.integer({ min: 1, max: 12 }), weight: 6 },
    fc.integer({ min: -12, max: -1 }),
  );
  fc.assert(
    fc.property(
      fc.array(key, { minLength: 30, maxLength: 120 }),
      fc.integer({ min: 1, max: 12 }),
      (keys, capacity) => {
        const cache = cacheOf(logOf(keys, capacity), { capacity });
        expect(cache.whatIf).toBe('exact');
        for (const point of cache.lru.slice(0, 13))
          expect(point.hits).toBe(hitsIn(logOf(keys, point.capacity)));
      },
    ),
    seeded,
  );
});

test('the best policy gets what the best choice of evictions does', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 8, maxLength: 13 }), (keys) => {
      for (const { capacity, optimalHits } of cacheOf(logOf(keys, 2)).lru.slice(0, 5))
        expect(optimalHits).toBe(mostHits(keys, capacity));
    }),
    seeded,
  );
});

const cycle = repeat(50, (index) => String(1 + (index % 5))).map(Number);

test('lists every capacity to 64, and reaches 1024', () => {
  const capacities = cacheOf(logOf(cycle, 2)).lru.map(({ capacity }) => capacity);
  expect(capacities.slice(0, 64)).toEqual(Array.from({ length: 64 }, (_, index) => index + 1));
  expect(capacities.at(-1)).toBe(1024);
});

test('tells cold from capacity misses, and finds the capacity that would do', () => {
  expect(cacheOf(logOf(cycle, 4).map((line) => `${line} ?+10`))).toMatchObject({
    coldMisses: 5,
    capacityMisses: 45,
    missCostUs: 500,
    capacityMissCostUs: 450,
    possibleHits: 45,
    capacityFor99: 5,
    inferredCapacity: { least: 1, most: 4 },
    evictions: null,
  });
});

test('says estimate when no capacity explains the log', () => {
  const log = logOf(cycle, 8).with(20, 'miss k1');
  expect(cacheOf(log)).toMatchObject({ whatIf: 'estimate', replayMismatches: 1, inferredCapacity: null });
});

test('keeps the threads of a per-thread cache apart', () => {
  const log = ['miss a thread=0', 'miss a thread=1', 'miss b thread=1', 'hit a thread=0'];
  const cache = cacheOf(log, { perThread: true, capacity: 1 });
  expect(cache).toMatchObject({ coldMisses: 3, whatIf: 'exact', capacityFor99: 1 });
  expect(cache.byThread.map(({ thread, hits, misses }) => [thread, hits, misses])).toEqual([
    ['thread 0', 1, 1],
    ['thread 1', 0, 2],
  ]);
});

test('a second taker of a key that is out is a cold miss', () => {
  const log = ['miss a', 'miss a', 'return a', 'return a', 'hit a', 'hit a'];
  expect(cacheOf(log, { policy: 'exclusive', capacity: 40 })).toMatchObject({
    coldMisses: 2,
    capacityMisses: 0,
    whatIf: 'exact',
    capacityFor99: 2,
    entries: 2,
  });
});

test('every entry of a key that was removed is cold again', () => {
  const round = ['miss a', 'miss a', 'return a', 'return a', 'removal a', 'removal a'];
  expect(cacheOf([...round, ...round], { policy: 'exclusive', capacity: 40 })).toMatchObject({
    coldMisses: 4,
    whatIf: 'exact',
  });
});

test('entries that never come back promise no hits', () => {
  expect(
    cacheOf(
      repeat(8, () => 'miss a'),
      { policy: 'exclusive' },
    ),
  ).toMatchObject({ coldMisses: 8, possibleHits: 0, capacityFor99: null, inferredCapacity: null });
});

test('a pool that never evicts is not called too small', () => {
  const log = repeat(20, () => ['miss a', 'return a']);
  expect(analyze(sketch(log, { cache: { policy: 'exclusive' } })).findings).toEqual([]);
});

test('a range is judged with what the cache held before it', () => {
  const log = logOf(cycle, 8).map((line, index) => `${line} ${index}`);
  const cache = cacheOf(log, { capacity: 8 }, { axis: 'time', start: 10, end: 20 });
  expect(cache).toMatchObject({ hits: 10, misses: 0, possibleHits: 10, whatIf: 'exact' });
});

test('finds the part of the key that varies', () => {
  const [part] = cacheOf(
    repeat(30, (index) => `miss conv,mb${index + 1}ic${index % 2 ? 3 : 8}oc16`),
  ).varyingKeyParts;
  expect(part).toEqual({ pattern: 'conv,mb*ic8oc16', distinctValues: 30, examples: ['1', '2', '3', '4'] });
});
