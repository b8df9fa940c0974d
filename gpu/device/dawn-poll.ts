// Dawn's addon delivers results from a callback that it keeps rescheduling with the global setImmediate.
// Calling that callback directly is the only way to see work finish while the event loop does not turn.

const neverChanges = new Int32Array(new SharedArrayBuffer(4));

/** Blocks the thread, and leaves its core to a software adapter. */
export function nap(durationMs: number): void {
  Atomics.wait(neverChanges, 0, 0, durationMs);
}

/** The callback of one Dawn instance. */
export class DawnPoll {
  private callback: (() => void) | undefined;
  /** What the last run scheduled last: the next poll or, on a lost device, a rejection. They look alike. */
  private withheld: (() => void) | undefined;

  get isKnown(): boolean {
    return this.callback !== undefined;
  }

  /** `call` must start a Dawn promise. The first on an idle instance schedules the callback. */
  learnFrom<T>(call: () => T): T {
    const schedule = globalThis.setImmediate;
    return withSetImmediate((callback) => schedule((this.callback = callback)), call);
  }

  run(): void {
    const scheduled: (() => void)[] = [];
    withSetImmediate((callback) => scheduled.push(callback), this.withheld ?? this.callback ?? (() => {}));
    // One poll is scheduled already, and each further one would go on rescheduling itself.
    this.withheld = scheduled.pop();
    for (const reject of scheduled) setImmediate(reject);
  }

  /** Call it when a device is lost, or one of its promises might never settle. */
  release(): void {
    if (this.withheld !== undefined) setImmediate(this.withheld);
    this.withheld = undefined;
  }
}

function withSetImmediate<T>(replacement: (callback: () => void) => unknown, work: () => T): T {
  const { setImmediate } = globalThis;
  Reflect.set(globalThis, 'setImmediate', replacement);
  try {
    return work();
  } finally {
    Reflect.set(globalThis, 'setImmediate', setImmediate);
  }
}
