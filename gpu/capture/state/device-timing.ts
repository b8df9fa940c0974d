import { GpuTimer } from '../../timing/gpu-timer.ts';
import type { QueryPair } from '../../timing/query-pool.ts';
import type { Capture } from '../capture.ts';
import type { Patcher } from '../patcher.ts';
import { oneStamp, type StampIndex } from './stamps.ts';

/** Reading times costs a submit, so small submits share one. */
const READ_INTERVAL_MS = 15;
const READ_AT_PAIRS = 1024;
/** Times older than this are fetched without waiting for the event loop, where the host can. */
const OVERDUE_US = 50_000;

// A program's fake timers are no concern of ours.
const { setTimeout: later } = globalThis;

/** Decides when one device's timestamps are read, so that few are lost and the program is not held up. */
export class DeviceTiming {
  readonly timer: GpuTimer;
  /** The program's own waits under way, which a nap would lengthen. */
  programWaits = 0;
  private readonly capture: Capture;
  private readonly device: GPUDevice;
  private readonly pace: (() => void) | undefined;
  /** Node aborts if a worker is terminated with a GPU promise pending, so none may outlive the program's own. */
  private readonly mayReadAlone: boolean;
  private isReadScheduled = false;
  private lastCheckUs = 0;

  constructor(capture: Capture, device: GPUDevice, patcher: Patcher) {
    this.capture = capture;
    this.device = unobservedDevice(device, patcher);
    this.timer = new GpuTimer(this.device, capture.recorder);
    this.pace = capture.host.pacing?.(() => !this.timer.isIdle && this.programWaits === 0);
    this.mayReadAlone = !(capture.host.isWorker && capture.host.pumpEvents);
  }

  afterSubmit(): void {
    const { timer, capture } = this;
    if (!this.mayReadAlone) {
      if (timer.unresolvedCount >= READ_AT_PAIRS) this.finishNow();
      return;
    }
    if (timer.unresolvedCount >= READ_AT_PAIRS) timer.resolve();
    if (!this.isReadScheduled) {
      if (timer.isIdle) return;
      this.isReadScheduled = true;
      this.lastCheckUs = capture.recentUs;
      later(() => {
        this.isReadScheduled = false;
        timer.resolve();
        this.pace?.();
      }, READ_INTERVAL_MS);
    } else if (capture.recentUs - this.lastCheckUs > OVERDUE_US) {
      // The program has not let a timer run.
      this.lastCheckUs = capture.recentUs;
      timer.resolve();
      capture.host.pumpEvents?.();
      timer.readMapped();
    }
  }

  /** Writes one query of a pair from a submit of its own. */
  submitStamp(pair: QueryPair, index: StampIndex): void {
    const encoder = this.device.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: oneStamp(pair, index) }).end();
    this.device.queue.submit([encoder.finish()]);
  }

  /** Blocks until all times are written. False where the host cannot block. */
  finishNow(): boolean {
    const { pumpEvents } = this.capture.host;
    if (pumpEvents) this.timer.finishNow(pumpEvents);
    return pumpEvents !== undefined;
  }
}

/** As much of a device as the timer uses, on the runtime's own methods. */
function unobservedDevice(device: GPUDevice, patcher: Patcher): GPUDevice {
  const { createBuffer, createCommandEncoder, createQuerySet } = patcher.natives<GPUDevice>('GPUDevice');
  const { beginComputePass } = patcher.natives<GPUCommandEncoder>('GPUCommandEncoder');
  const { submit } = patcher.natives<GPUQueue>('GPUQueue');
  return {
    adapterInfo: device.adapterInfo,
    createQuerySet: createQuerySet.bind(device),
    createBuffer: (descriptor: unknown) => patcher.unpatched(createBuffer.call(device, descriptor)),
    createCommandEncoder(descriptor: unknown) {
      const encoder = patcher.unpatched(createCommandEncoder.call(device, descriptor) as object);
      const beginPass = (...args: unknown[]): unknown =>
        patcher.unpatched(beginComputePass.apply(encoder, args));
      return Object.assign(encoder, { beginComputePass: beginPass });
    },
    queue: { submit: submit.bind(device.queue) },
  } as unknown as GPUDevice;
}
