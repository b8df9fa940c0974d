import { stateOf } from '../attached-state.ts';
import type { Patcher } from '../patcher.ts';
import type { Device } from '../state/device.ts';

/** How long a page's `destroy()` may be put off for the last times. */
const LONGEST_DELAY_MS = 2000;

/** A device's errors and its end. */
export function patchDeviceLife(patcher: Patcher): void {
  const { unmap } = patcher.natives<GPUBuffer>('GPUBuffer');
  const { pushErrorScope } = patcher.natives<GPUDevice>('GPUDevice');

  patcher.replace(
    'GPUDevice',
    'destroy',
    (native) =>
      function (this: unknown, ...args: []) {
        const device = stateOf<Device>(this);
        const timing = device?.timing;
        device?.markGone();
        if (device?.destroying) return;
        if (device && timing && !timing.timer.isIdle) {
          // Destroying aborts these, and they must not get time to succeed.
          for (const buffer of device.mapping) if (buffer.mapState === 'pending') unmap.call(buffer);
          if (!timing.finishNow()) {
            // A destroyed device reports no errors, so nor must this one meanwhile.
            pushErrorScope.call(this, 'validation');
            const tooLate = new Promise((resolve) => setTimeout(resolve, LONGEST_DELAY_MS));
            device.destroying = Promise.race([timing.timer.finish(), tooLate]).then(() => {
              device.destroying = undefined;
              native.apply(this, args);
              device.capture.publish();
            });
            return;
          }
        }
        native.apply(this, args);
      },
  );

  patcher.replace<Promise<GPUError | null>>(
    'GPUDevice',
    'popErrorScope',
    (native) =>
      function (this: unknown, ...args: []) {
        const device = stateOf<Device>(this);
        if (device?.destroying) return device.destroying.then(() => native.apply(this, args));
        const popped = native.apply(this, args);
        if (device === undefined) return popped;
        const { capture } = device;
        const location = capture.host.locate();
        return popped.then((error) => {
          if (error) capture.error(error.message, location);
          return error;
        });
      },
  );

  patcher.replace(
    'GPUDevice',
    'createQuerySet',
    (native) =>
      function (this: unknown, ...args: [GPUQuerySetDescriptor?]) {
        if (stateOf<Device>(this)?.hidesTimestamps && args[0]?.type === 'timestamp') {
          throw new TypeError("Use of 'timestamp' queries requires the 'timestamp-query' feature.");
        }
        return native.apply(this, args);
      },
  );
}

export function watchForFaults(patcher: Patcher, native: GPUDevice, device: Device): void {
  const { capture } = device;
  const { addEventListener } = patcher.natives<GPUDevice>('GPUDevice');
  addEventListener.call(native, 'uncapturederror', ({ error }: GPUUncapturedErrorEvent) =>
    capture.error(error.message, capture.host.locate()),
  );
  // A runtime may hold this promise for ever, and it must not keep the device from being collected.
  const held = new WeakRef(device);
  void native.lost.then(reportLoss.bind(null, held));
}

function reportLoss(held: WeakRef<Device>, { reason, message }: GPUDeviceLostInfo): void {
  const device = held.deref();
  device?.markGone();
  if (reason !== 'destroyed') device?.capture.error(`The device was lost: ${message}`, '');
}
