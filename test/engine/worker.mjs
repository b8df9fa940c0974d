// Runs the task that a test names, on the built library, and posts what it returns.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { parentPort, workerData } from 'node:worker_threads';
import { joinEngine } from 'queuescope';
import { kernelsOf, sources, wordsOf } from './kernels.mjs';

const { engine, data } = await joinEngine(workerData.port);
const messageOf = (work) =>
  Promise.resolve()
    .then(work)
    .then(
      () => 'no error',
      (error) => error.message,
    );
const pause = (value) => (parentPort.postMessage(value), once(parentPort, 'message'));

const tasks = {
  /** Command number `n` has `n` in its value, and its buffers follow from `n`. */
  fold({ buffers, first, count }) {
    const kernel = engine.kernel(sources.fold);
    for (let n = first; n < first + count; n++) {
      const from = n % buffers.length;
      const to = (from + 1 + ((n >> 3) % (buffers.length - 1))) % buffers.length;
      engine.run(kernel, { bindings: [buffers[from], buffers[to], Uint32Array.of(n)], workgroups: 1 });
    }
    return Object.keys(createRequire(import.meta.url).cache).filter((path) => path.includes('dawn'));
  },

  /** Takes turns with the other threads through shared memory alone. */
  relay({ buffer, turn, seat, seats, rounds }) {
    const kernel = engine.kernel(sources.fold);
    const zero = engine.buffer({ bytes: 4 });
    for (let n = seat; n < seats * rounds; n += seats) {
      for (let now = Atomics.load(turn, 0); now !== n; now = Atomics.load(turn, 0))
        Atomics.wait(turn, 0, now);
      engine.run(kernel, { bindings: [zero, buffer, Uint32Array.of(n)], workgroups: 1 });
      Atomics.add(turn, 0, 1);
      Atomics.notify(turn, 0);
    }
  },

  async everything() {
    const { bump, double } = kernelsOf(engine);
    const large = engine.buffer(new Uint32Array(500_000).map((_, i) => i));
    const [a, b] = [0, 1].map(() => engine.buffer({ bytes: 8 }));
    const copied = engine.copy(large, a, { sourceOffset: 1_999_992 });
    await copied;
    const gate = engine.userEvent();
    const held = engine.run(double, { bindings: [a, b], workgroups: 1, waitFor: [gate] });
    await engine.marker([copied]);
    const statuses = [copied.status, held.status];
    // More than the event table's slots go by while it is held.
    for (let count = 0; count < 20_000; count++) engine.clear(large, { bytes: 0 });
    gate.complete();
    await held;
    engine.release(a);
    return {
      statuses,
      words: await wordsOf(engine, b),
      released: await messageOf(() => engine.run(bump, { bindings: [a], workgroups: 1 })),
      unreadable: await messageOf(() => engine.read(a)),
      wgsl: await messageOf(() => engine.kernel({ name: 'bad', code: '\n oops' })),
      madeHere: b,
      closed: await engine.close(),
    };
  },

  /** Says when it is about to start an upload far larger than its ring. */
  flood({ buffer, started }) {
    engine.write(buffer, Uint32Array.of(1));
    const data = new Uint32Array(buffer.bytes / 4).fill(2);
    Atomics.store(started, 0, 1);
    Atomics.notify(started, 0);
    engine.write(buffer, data);
    Atomics.store(started, 0, 2);
  },

  async hold({ buffer, ending }) {
    engine.threadLocalCache({ name: 'local' }).getOrAdd('a', () => engine.buffer({ bytes: 1024 }));
    engine
      .takeAndReturnCache({ name: 'plans', shared: true })
      .take('a', () => engine.buffer({ bytes: 2048 }));
    engine.scratch(4096);
    engine.marker([engine.userEvent()]);
    engine.write(buffer, Uint32Array.of(7));
    await pause('holding');
    if (ending === 'throw') throw new Error('worker fault');
    if (ending === 'exit') process.exit(0);
  },

  async local() {
    const disposed = [];
    const cache = engine.threadLocalCache({ name: 'local', dispose: (value) => disposed.push(value) });
    const values = ['a', 'b', 'c'].map((key) => cache.getOrAdd(key, () => `worker ${key}`));
    cache.remove('c');
    await pause(values);
    return { has: ['a', 'b'].map((key) => cache.has(key)), disposed };
  },

  async shared() {
    const cache = engine.sharedCache({ name: 'shared', capacity: 1 });
    const refused = await messageOf(() => cache.getOrAdd('function', () => () => {}));
    const buffer = cache.getOrAdd('a', () => engine.buffer(Uint32Array.of(2)));
    await pause(refused);
    return wordsOf(engine, buffer);
  },

  async outlive() {
    await pause('joined');
    return messageOf(() => engine.buffer({ bytes: 4 }));
  },
};

parentPort.postMessage(await tasks[data.task](data));
