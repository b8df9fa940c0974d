import type { Recorder } from '../recorder/recorder.ts';
import type { EngineFacts, Order } from './options.ts';
import type { DeviceLog } from './queue/device-log.ts';

/** The orders of each recording's engines so far. A run that mixes them has no one order. */
const ordersOf = new WeakMap<Recorder, Order[]>();

/** Writes what the app shows about an engine, and what heads its log. */
export function describeEngine(log: DeviceLog, facts: EngineFacts, device: GPUAdapterInfo): void {
  const { settings, adapter, limits, features } = facts;
  const { order, timing } = settings;
  const orders = [...(ordersOf.get(log.recorder) ?? []), order];
  ordersOf.set(log.recorder, orders);
  log.note({
    type: 'info',
    info: {
      producer: 'Queuescope engine',
      runtime: 'webgpu',
      adapter,
      order: new Set(orders).size === 1 ? order : null,
      timing,
      barriers: 'engine',
      dependencies: 'complete',
    },
  });
  const sections = {
    [orders.length === 1 ? 'Engine configuration' : `Configuration of engine ${orders.length}`]: {
      profiling: timing !== 'off',
      'meaningful names': settings.meaningfulNames,
      'dump custom program': settings.dumpShadersTo !== '',
      'device type': adapter.software ? 'cpu' : 'gpu',
      'vendor type': device.vendor,
      'single kernel name': settings.onlyKernel,
      'out-of-order': order !== 'in-order',
      'sources dumps': settings.dumpShadersTo,
      order,
      timing,
      'power preference': settings.adapter,
      'in-flight limit': Number.isFinite(settings.inFlightLimit) ? settings.inFlightLimit : 'none',
    },
    'Engine info': {
      'device id': device.device,
      backend: adapter.backend,
      driver: device.description,
      'max work group size': limits.maxComputeInvocationsPerWorkgroup,
      'local memory size': limits.maxComputeWorkgroupStorageSize,
      'max buffer size': limits.maxBufferSize,
      fp16: features.includes('shader-f16'),
      subgroups: features.includes('subgroups'),
    },
  };
  for (const [section, properties] of Object.entries(sections)) {
    for (const [key, value] of Object.entries(properties)) {
      log.note({ type: 'property', section, key, value: String(value) });
    }
  }
}
