// Dawn's addon delivers GPU results from a callback that it keeps rescheduling with the global setImmediate.
// Calling that callback directly is the only way to read a buffer while exiting, when the event loop is over.
import { replaceMethod } from '../patcher.ts';

/** Each Dawn instance has its own callback, and programs have one or two. */
const MOST_CALLBACKS = 8;
const PAUSE_MS = 0.05;

const callbacks: (() => void)[] = [];
const sleeper = new Int32Array(new SharedArrayBuffer(4));

function withSetImmediate<T>(replacement: (callback: () => void) => unknown, work: () => T): T {
  const { setImmediate } = globalThis;
  Reflect.set(globalThis, 'setImmediate', replacement);
  try {
    return work();
  } finally {
    Reflect.set(globalThis, 'setImmediate', setImmediate);
  }
}

/** Learns the callback from `requestDevice`, which schedules it. */
export function watchForEventCallback(adapterPrototype: object | undefined): void {
  replaceMethod(
    adapterPrototype,
    'requestDevice',
    (native) =>
      function (this: unknown, ...args: unknown[]) {
        const schedule = globalThis.setImmediate;
        const remember = (callback: () => void): unknown => {
          if (callbacks.push(callback) > MOST_CALLBACKS) callbacks.shift();
          return schedule(callback);
        };
        return withSetImmediate(remember, () => native.apply(this, args));
      },
  );
}

export function pumpEvents(): void {
  // While anything is pending, one run is scheduled already.
  withSetImmediate(
    () => {},
    () => callbacks.forEach((callback) => callback()),
  );
  // A software adapter needs the core.
  Atomics.wait(sleeper, 0, 0, PAUSE_MS);
}
