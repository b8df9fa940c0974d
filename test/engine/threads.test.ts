import { on, once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, test } from 'vitest';
import { cacheLog, commandNames, dependenciesOf, recordedEngine, rowsOf } from './recorded-engine.ts';
import { wordsOf } from './kernels.mjs';

const script = new URL('worker.mjs', import.meta.url);

function follow(worker: Worker) {
  onTestFinished(() => void worker.terminate());
  const messages = on(worker, 'message');
  const ended = new Promise((resolve) => worker.once('exit', resolve));
  return { worker, ended, next: async () => (await messages.next()).value[0] };
}

const start = (engine, task: string, data = {}, name = '') =>
  follow(engine.startWorker(script, { task, ...data }, { name }));

test.each(['out-of-order', 'waves'])(
  'the commands of 8 workers equal a replay of the recorded order: %s',
  async (order) => {
    const [WORKERS, EACH, BUFFERS] = order === 'waves' ? [8, 1000, 6] : [8, 12_500, 6];
    const { engine, trace } = await recordedEngine({ order });
    const buffers = Array.from({ length: BUFFERS }, () => engine.buffer({ bytes: 4 }));
    const workers = Array.from({ length: WORKERS }, (_, index) =>
      start(engine, 'fold', { buffers, first: index * EACH, count: EACH }, String(index)),
    );
    const dawnFilesLoaded = await Promise.all(workers.map(({ next }) => next()));
    expect(dawnFilesLoaded.flat()).toEqual([]);
    const results = await Promise.all(buffers.map((buffer) => wordsOf(engine, buffer)));

    const recorded = trace();
    const { commands, tracks, spans, strings } = recorded;
    const rows = rowsOf(commands).filter((row) => strings[commands.name[row]] === 'fold');
    expect(rows).toHaveLength(WORKERS * EACH);
    // Each worker's calls were made in the order of their numbers.
    const numbers = [];
    const made = workers.map(() => 0);
    for (const row of rows.toSorted((x, y) => commands.launch[x] - commands.launch[y])) {
      const worker = Number(strings[tracks.name[commands.thread[row]]]);
      numbers[row] = worker * EACH + made[worker]++;
    }
    const state = buffers.map(() => ({ value: 0, writer: [], readers: [] }));
    const wrong = rows.filter((row) => {
      const n = numbers[row];
      const from = state[n % BUFFERS];
      const to = state[((n % BUFFERS) + 1 + ((n >> 3) % (BUFFERS - 1))) % BUFFERS];
      const expected = [...new Set([...from.writer, ...to.writer, ...to.readers])].sort((x, y) => x - y);
      Object.assign(to, { value: (to.value * 31 + from.value + n) >>> 0, writer: [row], readers: [] });
      from.readers.push(row);
      return (
        dependenciesOf(recorded, row).join() !== expected.join() ||
        spans.track[commands.launch[row]] !== commands.thread[row]
      );
    });
    expect(wrong).toEqual([]);
    expect(results.flat()).toEqual(state.map(({ value }) => value));
  },
);

test('a call that follows another, on whatever thread, comes after it on the queue', async () => {
  const { engine } = await recordedEngine();
  const [seats, rounds] = [3, 300];
  const buffer = engine.buffer({ bytes: 4 });
  const turn = new Int32Array(new SharedArrayBuffer(4));
  await Promise.all(
    [2, 1, 0].map((seat) => start(engine, 'relay', { buffer, turn, seat, seats, rounds }).next()),
  );
  let expected = 0;
  for (let n = 0; n < seats * rounds; n++) expected = (expected * 31 + n) >>> 0;
  expect(await wordsOf(engine, buffer)).toEqual([expected]);
});

test('a worker has the whole API, however it was started', async () => {
  const { engine, trace } = await recordedEngine();
  const port = engine.share('by hand');
  const { next } = follow(
    new Worker(script, { workerData: { port, task: 'everything' }, transferList: [port] }),
  );
  const answer = await next();
  expect(answer).toMatchObject({
    statuses: ['complete', 'pending'],
    words: [999_996, 999_998],
    released: expect.stringContaining('released'),
    unreadable: expect.stringContaining('released'),
    wgsl: expect.stringContaining('"bad", line 2, column 2'),
  });
  expect(await wordsOf(engine, answer.madeHere)).toEqual(answer.words);
  expect(
    commandNames(trace())
      .filter((name) => name !== 'clear')
      .slice(0, 4),
  ).toEqual(['upload', 'copy', 'marker', 'double']);
  expect(dependenciesOf(trace(), 2)).toEqual([1]);
  expect(trace().strings[trace().commands.location[1]]).toMatch(/worker\.mjs:\d+$/);
  await engine.close();
});

test('a worker terminated in the middle of a message leaves no trace of it, and blocks nobody', async () => {
  const { engine, trace } = await recordedEngine();
  const buffer = engine.buffer({ bytes: 8 * 2 ** 20 });
  const started = new Int32Array(new SharedArrayBuffer(4));
  const { worker } = start(engine, 'flood', { buffer, started });
  // This thread drains nothing while it waits, so the worker must stop at a full ring.
  Atomics.wait(started, 0, 0);
  expect(Atomics.wait(started, 0, 1, 200)).toBe('timed-out');
  await worker.terminate();
  expect([...new Uint32Array(await engine.read(buffer, { bytes: 8 }))]).toEqual([1, 0]);
  const buffers = [0, 1].map(() => engine.buffer({ bytes: 4 }));
  await start(engine, 'fold', { buffers, first: 6, count: 1 }).ended;
  expect(await wordsOf(engine, buffers[1])).toEqual([6]);
  expect(commandNames(trace())).toEqual(['upload', 'readback', 'fold', 'readback']);
});

test.each(['return', 'exit', 'throw', 'terminate'])(
  'what a worker held is freed, and its work done, when it ends by %s',
  async (ending) => {
    const { engine, trace } = await recordedEngine();
    const buffer = engine.buffer({ bytes: 4 });
    const { worker, next, ended } = start(engine, 'hold', { buffer, ending });
    await next();
    expect(engine.stats()).toMatchObject({ liveBytes: 16 + 1024 + 2048 + 4096, waiting: 1 });
    if (ending === 'terminate') void worker.terminate();
    else worker.postMessage('go on');
    if (ending === 'throw') await once(worker, 'error');
    await ended;
    expect(engine.stats()).toMatchObject({ liveBytes: 16, waiting: 0 });
    expect(await wordsOf(engine, buffer)).toEqual([7]);
    expect(trace().errors.map(({ message }) => message)).toEqual(
      expect.arrayContaining([expect.stringContaining('"plans"'), expect.stringContaining('user event')]),
    );
  },
);

test('thread-local entries are apart, but a key is removed in all threads', async () => {
  const { engine } = await recordedEngine();
  const cache = engine.threadLocalCache({ name: 'local' });
  for (const key of ['a', 'c', 'd']) cache.getOrAdd(key, () => `main ${key}`);
  const { worker, next } = start(engine, 'local');
  expect(await next()).toEqual(['worker a', 'worker b', 'worker c']);
  expect(['a', 'b', 'c'].map((key) => cache.has(key))).toEqual([true, false, false]);
  cache.remove('a');
  cache.clear();
  worker.postMessage('go on');
  expect(await next()).toEqual({ has: [false, true], disposed: ['worker c', 'worker a'] });
});

test('a shared entry serves all threads, and is not freed under one that has just got it', async () => {
  const { engine, trace } = await recordedEngine();
  const cache = engine.sharedCache({ name: 'shared', capacity: 1 });
  cache.getOrAdd('a', () => engine.buffer(Uint32Array.of(1)));
  const { worker, next, ended } = start(engine, 'shared');
  expect(await next()).toContain('holds only plain data');
  cache.getOrAdd('b', () => null);
  worker.postMessage('go on');
  expect(await next()).toEqual([1]);
  await ended;
  expect(engine.stats().liveBytes).toBe(0);
  expect(cacheLog(trace(), 'shared')).toEqual(['miss a', 'hit a', 'miss b', 'eviction a']);
});

test('a worker that outlives the engine is told so', async () => {
  const { engine } = await recordedEngine();
  const { worker, next } = start(engine, 'outlive');
  await next();
  await engine.close();
  worker.postMessage('go on');
  expect(await next()).toBe('The engine is closed.');
});
