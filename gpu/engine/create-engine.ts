import { RunVariable } from '../../trace/recording/run-environment.ts';
import { openAdapter } from '../device/open-adapter.ts';
import { openDevice } from '../device/open-device.ts';
import { nodeRecorder } from '../recorder/node-recorder.ts';
import { WorkerHub } from '../threads/worker-hub.ts';
import { GpuTimer } from '../timing/gpu-timer.ts';
import { describeEngine } from './describe-engine.ts';
import { Engine } from './engine.ts';
import { type EngineFacts, type EngineOptions, settingsFrom } from './options.ts';
import { DeviceFaults } from './queue/device-faults.ts';
import { DeviceLink } from './queue/device-link.ts';
import { DeviceLog } from './queue/device-log.ts';
import { DeviceQueue } from './queue/device-queue.ts';

const openEngines = new Map<Engine, DeviceLink>();

/** Opens a device and its queue. The calling thread becomes the device thread. */
export async function createEngine(options: EngineOptions = {}): Promise<Engine> {
  const settings = settingsFrom(options);
  const opened = await openAdapter(settings.adapter);
  const { adapter, info, poll } = opened;
  const { device, features, limits } = await openDevice(opened);

  const isRecorded = RunVariable.recording in process.env;
  const log = new DeviceLog(nodeRecorder(), isRecorded);
  if (settings.timing !== 'off' && !features.includes('timestamp-query')) {
    settings.timing = 'off';
    log.note({
      type: 'lack',
      topic: 'times',
      message: `${info.name} has no timestamp queries, so GPU times are unknown.`,
    });
  }
  const facts: EngineFacts = { settings, adapter: info, limits, features, isRecorded };
  describeEngine(log, facts, adapter.info);
  const faults = new DeviceFaults(device);
  const timer = settings.timing === 'off' ? null : new GpuTimer(device, log);
  await timer?.calibrate();

  const queue = new DeviceQueue({ device, poll, faults, log, facts }, timer);
  const link = new DeviceLink(
    queue,
    (served) => new WorkerHub(served),
    () => forget(engine),
  );
  const engine = new Engine(link);
  if (openEngines.size === 0) process.on('beforeExit', closeAll).on('exit', recordAll);
  openEngines.set(engine, link);
  return engine;
}

function forget(engine: Engine): void {
  openEngines.delete(engine);
  if (openEngines.size === 0) process.off('beforeExit', closeAll).off('exit', recordAll);
}

/** For a program that never closes. A failure that it never saw ends it as an unhandled rejection. */
function closeAll(): void {
  for (const engine of openEngines.keys()) void engine.close();
}

/** `process.exit()` and uncaught errors end the event loop, but the log can still get every command and its time. */
function recordAll(): void {
  for (const link of openEngines.values()) {
    link.flush();
    if (link.facts.isRecorded) link.queue.times?.finishNow();
  }
  nodeRecorder().flush();
}
