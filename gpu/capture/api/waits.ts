import { NO_ROW, SpanKind, SyncKind } from '../../../trace/model/kinds.ts';
import { stateOf } from '../attached-state.ts';
import type { Patcher } from '../patcher.ts';
import type { Device, DeviceBuffer } from '../state/device.ts';

export function patchWaits(patcher: Patcher): void {
  patcher.replace<Promise<void>>(
    'GPUQueue',
    'onSubmittedWorkDone',
    (native) =>
      function (this: unknown, ...args: []) {
        const device = stateOf<Device>(this);
        if (device === undefined || device.isGone) return native.apply(this, args);
        return wait(device, 'onSubmittedWorkDone', device.log.lastCommand, () => native.apply(this, args));
      },
  );

  patcher.replace<Promise<void>>(
    'GPUBuffer',
    'mapAsync',
    (native) =>
      function (this: GPUBuffer, ...args: unknown[]) {
        const buffer = stateOf<DeviceBuffer>(this);
        const map = (): Promise<void> => native.apply(this, args);
        if (buffer === undefined || buffer.device.isGone)
          return buffer?.device.destroying?.then(map) ?? map();
        const { device, unmapCount } = buffer;
        device.mapping.add(this);
        return wait(device, 'mapAsync', buffer.lastUse, map, (isMapped) => {
          device.mapping.delete(this);
          // Mapped, and then unmapped while the result was being held for the times.
          if (isMapped && buffer.unmapCount !== unmapCount) {
            throw new DOMException('Buffer was unmapped before mapping was resolved.', 'AbortError');
          }
        });
      },
  );
}

/** Records a wait for `target`. The program gets a derived promise, so a rejection that it ignores is still reported. */
function wait(
  device: Device,
  name: string,
  target: number,
  start: () => Promise<void>,
  onSettled?: (isFulfilled: boolean) => void,
): Promise<void> {
  const { capture, log, timing } = device;
  const { writer } = capture;
  const after = log.lastCommand;
  const location = capture.location();
  const startUs = capture.nowUs();
  const settled = start();
  if (timing) timing.programWaits++;
  // A worker may not outlive its result. If that needs all submitted work anyway, the times come with it.
  const times = capture.host.isWorker && target >= device.latestSubmit ? timing?.timer.finish() : undefined;

  const record = (isFulfilled: boolean): void => {
    if (timing) timing.programWaits--;
    const span = capture.span(SpanKind.wait, writer.intern(name), startUs, capture.nowUs(), location);
    const sync = capture.sync(SyncKind.wait, after, span);
    if (target !== NO_ROW) writer.syncTargets.append({ sync, command: target });
    if (isFulfilled) log.lastFinished = Math.max(log.lastFinished, target);
    capture.publish();
    onSettled?.(isFulfilled);
  };
  return (times ? settled.finally(() => times) : settled).then(
    () => record(true),
    (error: unknown) => {
      record(false);
      throw error;
    },
  );
}
