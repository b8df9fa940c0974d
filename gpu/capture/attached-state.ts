/** A base whose constructor returns another object makes its subclass put its private field on that object. */
class Passthrough {
  constructor(object: object) {
    return object;
  }
}

/** Invisible to the program, as a WeakMap entry would be, but quicker to read and no burden on the collector. */
class Attached extends Passthrough {
  #state: unknown;

  static attach(object: object, state: unknown): void {
    (#state in object ? object : new Attached(object)).#state = state;
  }

  static read(value: unknown): unknown {
    return typeof value === 'object' && value !== null && #state in value ? value.#state : undefined;
  }
}

/** Ties what capture knows about a WebGPU object to that object. */
export const attach = Attached.attach;

/** Undefined for what capture leaves alone: the engine's objects and its own. */
export const stateOf = Attached.read as <State>(value: unknown) => State | undefined;
