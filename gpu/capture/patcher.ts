import { stateOf } from './attached-state.ts';
import type { Interfaces } from './host.ts';

export type Method<Result = unknown> = (this: unknown, ...args: unknown[]) => Result;

/** Replaces a method, if there is one, and keeps its name, length and property attributes. */
export function replaceMethod<Result>(
  owner: object | undefined,
  name: string,
  replacementFor: (native: Method<Result>) => (this: never, ...args: never[]) => unknown,
): void {
  const native: unknown = owner && Reflect.get(owner, name);
  if (typeof native !== 'function') return;
  const replacement = replacementFor(native as Method<Result>);
  Object.defineProperties(replacement, { name: { value: native.name }, length: { value: native.length } });
  const attributes = Object.hasOwn(owner!, name) ? {} : { writable: true, configurable: true };
  Reflect.defineProperty(owner!, name, { ...attributes, value: replacement });
}

export interface ObserveOptions<State> {
  /** Runs before the call, and may swap its arguments for equivalents. */
  prepare?(args: unknown[], state: State): void;
  /** Whether the observer gets the call's start time. */
  isTimed?: boolean;
}

/** Patches the prototypes of one WebGPU implementation. Dawn crashes on a Proxy in place of its objects. */
export class Patcher {
  private readonly interfaces: Interfaces;
  private readonly nowUs: () => number;
  /** For a call that could not be recorded, of which the program must hear nothing. */
  readonly onFault: (error: unknown) => void;
  /** For each prototype, a child of it that has the methods it had before anyone patched them. */
  private readonly pristine = new Map<object, object>();

  constructor(interfaces: Interfaces, nowUs: () => number, onFault: (error: unknown) => void) {
    this.interfaces = interfaces;
    this.nowUs = nowUs;
    this.onFault = onFault;
    for (const name of ['Device', 'Queue', 'Buffer', 'CommandEncoder', 'ComputePassEncoder']) {
      const prototype = this.prototypeOf(`GPU${name}`)!;
      this.pristine.set(prototype, Object.create(prototype, Object.getOwnPropertyDescriptors(prototype)));
    }
  }

  prototypeOf(type: string): object | undefined {
    return this.interfaces[type]?.prototype;
  }

  replace<Result>(
    type: string,
    name: string,
    replacementFor: Parameters<typeof replaceMethod<Result>>[2],
  ): void {
    replaceMethod(this.prototypeOf(type), name, replacementFor);
  }

  /**
   * Runs `observer` after each call on a captured object that the runtime accepted, so it meets only arguments of
   * the right types. The program gets the runtime's result or exception, whatever happens to the observer.
   */
  observe<State, Args extends unknown[], Result = undefined>(
    type: string,
    name: string,
    observer: (state: State, args: Args, result: Result, startUs: number, self: never) => void,
    { prepare, isTimed }: ObserveOptions<State> = {},
  ): void {
    const { nowUs, onFault } = this;
    this.replace<Result>(type, name, (native) => {
      return function (this: unknown, ...args: unknown[]) {
        const state = stateOf<State>(this);
        if (state === undefined) return native.apply(this, args);
        prepare?.(args, state);
        const startUs = isTimed ? nowUs() : NaN;
        const result = native.apply(this, args);
        try {
          observer(state, args as Args, result, startUs, this as never);
        } catch (error) {
          onFault(error);
        }
        return result;
      };
    });
  }

  observeLabel<State>(type: string, observer: (state: State, label: string) => void): void {
    const prototype = this.prototypeOf(type);
    const accessor = prototype && Object.getOwnPropertyDescriptor(prototype, 'label');
    if (!accessor?.set || !accessor.configurable) return;
    replaceMethod(
      accessor,
      'set',
      (native) =>
        function (this: unknown, label: string) {
          native.call(this, label);
          const state = stateOf<State>(this);
          if (state !== undefined) observer(state, label);
        },
    );
    Object.defineProperty(prototype, 'label', accessor);
  }

  /** The runtime's own methods. Capture's calls go through these, unseen by itself and by the program's patches. */
  natives<T>(type: string): Record<keyof T, Method> {
    return this.pristine.get(this.prototypeOf(type)!) as Record<keyof T, Method>;
  }

  /** Makes an object of capture's own use those methods. */
  unpatched<T>(object: T): T {
    return Object.setPrototypeOf(object, this.pristine.get(Object.getPrototypeOf(object))!);
  }
}
