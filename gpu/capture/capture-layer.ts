import { messageOf } from '../../trace/model/user-error.ts';
import { ENGINE_DEVICE_LABEL } from '../device/engine-label.ts';
import { patchBindGroups } from './api/bind-groups.ts';
import { patchComputePasses } from './api/compute-passes.ts';
import { patchCopies } from './api/copies.ts';
import { patchDebugGroups } from './api/debug-groups.ts';
import { patchDeviceLife } from './api/device-life.ts';
import { recordMeasures } from './api/measures.ts';
import { patchPipelines } from './api/pipelines.ts';
import { patchQueue } from './api/queue.ts';
import { patchRenderPasses } from './api/render-passes.ts';
import { adoptDevice, type DeviceRequest, extendRequest } from './api/request-device.ts';
import { patchResources } from './api/resources.ts';
import { patchWaits } from './api/waits.ts';
import { Capture } from './capture.ts';
import type { CaptureHost, Interfaces } from './host.ts';
import { Patcher, replaceMethod } from './patcher.ts';
import type { Device } from './state/device.ts';

/** Capture for one thread. It records nothing until the program asks for a device of its own. */
export class CaptureLayer {
  private readonly host: CaptureHost;
  private capture: Capture | undefined;
  private deviceCount = 0;
  private readonly devices: WeakRef<Device>[] = [];

  constructor(host: CaptureHost) {
    this.host = host;
  }

  /** Patches one implementation of WebGPU. Call it before the program can get at the prototypes. */
  install(interfaces: Interfaces): void {
    const { host } = this;
    const patcher = new Patcher(
      interfaces,
      () => host.recorder.nowUs(),
      (error) => this.reportFault(error),
    );
    for (const patch of [
      patchDeviceLife,
      patchResources,
      patchPipelines,
      patchBindGroups,
      patchComputePasses,
      patchRenderPasses,
      patchDebugGroups,
      patchCopies,
      patchQueue,
      patchWaits,
    ]) {
      patch(patcher);
    }

    const adopt = async (native: GPUDevice, info: GPUAdapterInfo, added: string[]): Promise<GPUDevice> => {
      const ordinal = ++this.deviceCount;
      try {
        this.devices.push(
          new WeakRef(await adoptDevice(this.startedCapture(), patcher, { native, info, added, ordinal })),
        );
      } catch (error) {
        this.reportFault(error);
      }
      return native;
    };
    patcher.replace<Promise<GPUDevice>>('GPUAdapter', 'requestDevice', (request) => {
      return function (this: GPUAdapter, ...args: [GPUDeviceDescriptor?]) {
        let extended: DeviceRequest | undefined;
        try {
          if (args[0]?.label !== ENGINE_DEVICE_LABEL) extended = extendRequest(host, this, args[0]);
        } catch {
          // The runtime meets the same fault, and a browser reports it through the promise.
        }
        if (extended === undefined) return request.apply(this, args);
        const requested = request.call(this, extended.descriptor);
        const added = extended.added();
        return requested.then((native) => adopt(native, this.info, added));
      };
    });
  }

  flush(): void {
    this.capture?.recorder.flush();
  }

  /** Sends what has been recorded before each call of a method after which a worker may be ended. */
  flushBefore(owner: object, method: string): void {
    const flush = (): void => this.flush();
    replaceMethod(
      owner,
      method,
      (native) =>
        function (this: unknown, ...args: unknown[]) {
          flush();
          return native.apply(this, args);
        },
    );
  }

  /** Resolves once the times of all submitted work have been sent. */
  async drain(): Promise<void> {
    this.flush();
    await Promise.all(this.liveDevices().map((device) => device.destroying ?? device.timing?.timer.finish()));
    await Promise.all(this.capture?.awaited ?? []);
    this.flush();
  }

  /** The same for a Node thread that is exiting, where promises no longer run. */
  drainNow(): void {
    this.flush();
    for (const device of this.liveDevices()) device.timing?.finishNow();
    this.flush();
  }

  private liveDevices(): Device[] {
    return this.devices.flatMap((device) => device.deref() ?? []);
  }

  private startedCapture(): Capture {
    if (this.capture === undefined) recordMeasures((this.capture = new Capture(this.host)));
    return this.capture;
  }

  private reportFault(error: unknown): void {
    const message = `A WebGPU call could not be recorded: ${messageOf(error)}`;
    this.capture?.writer.note({ type: 'lack', topic: 'dependencies', message });
    this.capture?.commit();
  }
}
