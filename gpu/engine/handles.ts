// Buffers and kernels are plain data, so they reach a worker through `workerData` or `postMessage` as they are.

/** Device memory. It lives until `engine.release` or `engine.close`. */
export interface EngineBuffer {
  readonly id: number;
  readonly bytes: number;
  readonly label: string;
}

export interface KernelSource {
  /** Shown in every view. The entry point's name if left out. */
  name?: string;
  code: string;
  /** Needed only when the code has several. */
  entryPoint?: string;
  /** Values for `override` declarations. */
  constants?: Record<string, number>;
}

export interface KernelBinding {
  readonly name: string;
  readonly group: number;
  readonly binding: number;
  readonly type: 'uniform' | 'storage' | 'read-only-storage';
  /** Its place among all declared bindings, used or not. */
  readonly declaredIndex: number;
}

export interface Kernel extends Readonly<Required<KernelSource>> {
  /** Its key in the pipeline cache. */
  readonly key: string;
  /** Those that the entry point uses, by group and then binding. */
  readonly bindings: readonly KernelBinding[];
  /** What the code really does with each of them, as `Access` bits. */
  readonly accesses: readonly number[];
  readonly declaredBindings: number;
  readonly workgroupSize: readonly [x: number, y: number, z: number] | null;
}

export type HostData = ArrayBufferView | ArrayBufferLike;

/** Await it to wait for the device. It rejects if its work failed. */
export interface EngineEvent extends PromiseLike<void> {
  readonly status: 'pending' | 'complete' | 'failed';
}

/** Holds back the commands that wait for it, and those that depend on them, and no others. */
export interface UserEvent extends EngineEvent {
  complete(): void;
  /** Its dependants fail with this error instead of running. */
  fail(error: Error): void;
}

export interface CommandOptions {
  /** Events to wait for, on top of the dependencies that follow from the buffers. */
  waitFor?: readonly EngineEvent[];
}

export interface RunOptions extends CommandOptions {
  /** By group and then binding. A typed array gives a uniform by value. */
  bindings?: readonly (EngineBuffer | ArrayBufferView)[];
  workgroups: number | readonly number[];
}

export interface RangeOptions extends CommandOptions {
  offset?: number;
  /** The rest of the buffer if left out. */
  bytes?: number;
}

export interface CopyOptions extends CommandOptions {
  sourceOffset?: number;
  targetOffset?: number;
  /** The rest of the source if left out. */
  bytes?: number;
}

export interface EngineStats {
  /** Commands that the engine holds: for a user event, for their wave, or for the in-flight limit. */
  waiting: number;
  /** Commands issued and not known to be finished. */
  inFlight: number;
  /** Device memory behind buffers in use. */
  liveBytes: number;
  /** Device memory that the pool keeps for reuse. */
  idleBytes: number;
  /** Issued by the engine so far. */
  barriers: number;
}
