// Preloaded into every Node process and thread of a workload. Most never use WebGPU, so it only sets traps.
import { subscribe } from 'node:diagnostics_channel';
import { basename } from 'node:path';
import { isMainThread, parentPort, threadId } from 'node:worker_threads';
import { RunVariable, timingModes } from '../../../trace/recording/run-environment.ts';
import { adapterChoiceOfRun } from '../../device/open-adapter.ts';
import { Pacer } from '../../device/pacer.ts';
import { offerSoftwareDriver } from '../../device/software-driver.ts';
import { userLocation } from '../../location/user-location.ts';
import { nodeRecorder } from '../../recorder/node-recorder.ts';
import { CaptureLayer } from '../capture-layer.ts';
import { dawnBackend, onDawnLoaded, prepareAddon } from './dawn-addon.ts';
import { pumpEvents } from './event-pump.ts';
import { provideWebGpuGlobals } from './lazy-globals.ts';

const timing = timingModes.find((mode) => mode === process.env[RunVariable.timing]) ?? 'kernel';

function createLayer(): CaptureLayer {
  const layer = new CaptureLayer({
    recorder: nodeRecorder(),
    timing,
    threadName: isMainThread ? 'Main thread' : `Worker ${threadId}`,
    programName: `${basename(process.argv[1] ?? 'node')} (${process.pid})`,
    isWorker: !isMainThread,
    compilesElsewhere: false,
    locate: userLocation,
    backendOf: dawnBackend,
    pumpEvents,
    pacing(isWaiting) {
      const pacer = new Pacer(isWaiting);
      return () => pacer.wake();
    },
  });
  process.on('exit', () => layer.drainNow());
  if (parentPort) layer.flushBefore(parentPort, 'postMessage');
  return layer;
}

let layer: CaptureLayer | undefined;
onDawnLoaded((addon) => {
  prepareAddon(addon, timing);
  (layer ??= createLayer()).install(addon.globals);
});
provideWebGpuGlobals();
// A worker may be the first to load Dawn, and only the main thread can set what the Vulkan loader reads.
if (isMainThread) subscribe('worker_threads', () => offerSoftwareDriver(adapterChoiceOfRun()));
