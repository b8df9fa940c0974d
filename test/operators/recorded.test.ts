import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CacheEventKind, kindNames } from '../../trace/model/kinds.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';

/** Runs a workload, which checks its own results, and gives its cache events as `KIND KEY`. */
async function record(script: string, ...args: string[]) {
  const file = join(scratchFolder(), 'run.qscope');
  const { status, stdout, stderr } = await runCli(['record', script, '-o', file, '--', ...args]);
  expect(status, stderr).toBe(0);
  const { cacheEvents, strings } = traceOfRecording(file);
  const eventsOf = (cache: string) =>
    [...Array(cacheEvents.count).keys()]
      .filter((row) => strings[cacheEvents.cache[row]] === cache)
      .map((row) => `${kindNames(CacheEventKind)[cacheEvents.kind[row]]} ${strings[cacheEvents.key[row]]}`);
  const count = (cache: string, kind: string) =>
    eventsOf(cache).filter((event) => event.startsWith(kind)).length;
  return { stdout, eventsOf, count };
}

test('a signature is the operator, shapes, types, parameters and training flag, and nothing else', async () => {
  const { eventsOf } = await record('test/operators/workloads/signatures.ts');
  expect(eventsOf('operators').filter((event) => /^(hit|miss)/.test(event))).toEqual([
    'miss pool f32[1,2,2,1] kind=sum stride=1',
    'hit pool f32[1,2,2,1] kind=sum stride=1',
    'miss pool f32[1,2,2,1] kind=average stride=1',
    'miss dropout f32[1,2,2,1]',
    'hit dropout f32[1,2,2,1]',
    'miss dropout f32[1,2,2,1] training=false',
    'miss dropout f32[2,2]',
    'miss matmul f32[2,2] f32[2,2]',
    'miss matmul f32[2,2] bf16[2,2]',
  ]);
});

test.each([
  ['per-thread', 4],
  ['shared', 1],
])('with a %s cache, four threads plan each signature %i times', async (cache, plans) => {
  const { count } = await record('test/operators/workloads/threads.ts', cache);
  const [operators, rounds] = [4, 1 + 3 * 5];
  expect(count('operators', 'miss')).toBe(operators * plans);
  expect(count('operators', 'hit')).toBe(operators * (rounds - plans));
});

test('the conv net example needs fewer barriers in waves', async () => {
  const { stdout } = await record('examples/conv-net.ts');
  const barriers = (order: string) => Number(new RegExp(`^${order}: (\\d+)`, 'm').exec(stdout)?.[1]);
  expect(barriers('waves')).toBeLessThan(barriers('out-of-order'));
});

test('the sparse example thrashes its bounded cache, and misses once a shape in the unbounded one', async () => {
  const { count } = await record('examples/sparse-cache.ts');
  const counts = (name: string) =>
    ['hit', 'miss', 'eviction'].map((kind) => count(`${name}: sparse scratch`, kind));
  expect(counts('bounded')).toEqual([0, 60, 56]);
  expect(counts('unbounded')).toEqual([54, 6, 0]);
});
