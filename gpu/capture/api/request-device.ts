import { runtimeBarrierRule } from '../../../trace/rules/runtime-barriers.ts';
import { describeAdapter } from '../../device/describe-adapter.ts';
import { attach } from '../attached-state.ts';
import type { Capture } from '../capture.ts';
import { isDescriptor, isSequence, rereadable, withMembers } from '../descriptors.ts';
import type { CaptureHost } from '../host.ts';
import type { Patcher } from '../patcher.ts';
import { Device } from '../state/device.ts';
import { DeviceTiming } from '../state/device-timing.ts';
import { watchForFaults } from './device-life.ts';

const TIMESTAMPS = 'timestamp-query';
const TIMESTAMPS_INSIDE_PASSES = 'chromium-experimental-timestamp-query-inside-passes';

export interface DeviceRequest {
  descriptor: GPUDeviceDescriptor | undefined;
  /** The features asked for on the program's behalf. Call it right after the runtime has read the descriptor. */
  added(): string[];
}

/** The program's request with the timestamp features that the timing mode needs and the adapter has. */
export function extendRequest(
  { timing }: CaptureHost,
  adapter: GPUAdapter,
  descriptor?: GPUDeviceDescriptor,
): DeviceRequest {
  const { requiredFeatures: given = [] } = descriptor ?? {};
  if (!isDescriptor(descriptor) || !isSequence(given)) return { descriptor, added: () => [] };
  const asked = rereadable(given);
  const needed = { kernel: [TIMESTAMPS, TIMESTAMPS_INSIDE_PASSES], pass: [TIMESTAMPS], off: [] }[timing];
  const wanted = needed.filter((feature) => adapter.features.has(feature)) as GPUFeatureName[];
  function* both(): Iterable<GPUFeatureName> {
    yield* asked;
    yield* wanted;
  }
  return {
    descriptor: withMembers(descriptor ?? {}, {
      requiredFeatures: (Array.isArray(asked) ? [...both()] : both()) as GPUFeatureName[],
    }),
    added: () => wanted.filter((feature) => !Array.from(asked, String).includes(feature)),
  };
}

/** Starts capturing a new device. */
export async function adoptDevice(
  capture: Capture,
  patcher: Patcher,
  {
    native,
    info,
    added,
    ordinal,
  }: { native: GPUDevice; info: GPUAdapterInfo; added: string[]; ordinal: number },
): Promise<Device> {
  const { host, writer } = capture;
  const adapter = describeAdapter(info, host.backendOf(info));
  const device = new Device(capture, adapter, native.label, ordinal);
  device.maxBufferBytes = native.limits.maxBufferSize;
  device.hidesTimestamps = added.includes(TIMESTAMPS);

  if (host.timing !== 'off' && native.features.has(TIMESTAMPS)) {
    device.timing = new DeviceTiming(capture, native, patcher);
    const canStampInside =
      native.features.has(TIMESTAMPS_INSIDE_PASSES) &&
      'writeTimestamp' in patcher.natives('GPUComputePassEncoder');
    device.passTiming = host.timing === 'pass' ? 'whole' : canStampInside ? 'inside' : 'split';
    if (!device.canBracket) {
      const message = "Metal gives no times for copies, or for passes with the program's own timestamps.";
      writer.note({ type: 'lack', topic: 'times', message });
    }
    await device.timing.timer.calibrate();
  } else {
    const cause =
      host.timing === 'off'
        ? 'Timing was off. Record with --timing kernel.'
        : `The adapter has no ${TIMESTAMPS} feature.`;
    writer.note({ type: 'lack', topic: 'times', message: `Commands have no GPU times. ${cause}` });
  }

  const barriers = runtimeBarrierRule(adapter.backend) === null ? 'unknown' : 'modelled';
  const timing = device.timing ? host.timing : 'off';
  writer.note({
    type: 'info',
    info: {
      producer: 'WebGPU capture',
      runtime: 'webgpu',
      dependencies: 'complete',
      adapter,
      timing,
      barriers,
    },
  });
  hideFeatures(native, added);
  watchForFaults(patcher, native, device);
  attach(native, device);
  attach(native.queue, device);
  capture.publish();
  return device;
}

/** Programs choose code paths by `device.features`, so it lists only what they asked for. */
function hideFeatures(native: GPUDevice, hidden: string[]): void {
  if (hidden.length === 0) return;
  const { features } = native;
  const shown = new Set([...features].filter((feature) => !hidden.includes(feature)));
  const view = Object.create(Object.getPrototypeOf(features), { size: { value: shown.size } });
  for (const method of ['has', 'keys', 'values', 'entries', 'forEach', Symbol.iterator] as const) {
    if (method in features) Object.defineProperty(view, method, { value: shown[method].bind(shown) });
  }
  Object.defineProperty(native, 'features', { value: view, configurable: true });
}
