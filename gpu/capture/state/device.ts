import { TrackKind } from '../../../trace/model/kinds.ts';
import type { AdapterInfo } from '../../../trace/model/notes.ts';
import { canBracketOn } from '../../device/describe-adapter.ts';
import type { Capture } from '../capture.ts';
import { CommandLog } from './command-log.ts';
import { DeviceMemory } from './device-memory.ts';
import type { DeviceTiming } from './device-timing.ts';
import { ObjectCache } from './object-cache.ts';
import type { PipelineKey, ShaderKey } from './pipeline.ts';
import { type BufferKey, BufferResource } from './resource.ts';

/** How compute passes are timed: not at all, whole, or each dispatch, by splitting them or from inside. */
export type PassTiming = 'off' | 'whole' | 'split' | 'inside';

/** What capture knows about a `GPUDevice`, and its `GPUQueue`. */
export class Device {
  readonly capture: Capture;
  readonly log: CommandLog;
  readonly memory: DeviceMemory;
  readonly shaders: ObjectCache<ShaderKey>;
  readonly pipelines: ObjectCache<PipelineKey>;
  readonly bindGroups: ObjectCache;
  readonly buffers: ObjectCache<BufferKey>;
  /** Undefined when nothing is timed, which includes after the device's end. */
  timing: DeviceTiming | undefined;
  passTiming: PassTiming = 'off';
  /** The timestamp feature is there for capture alone. */
  hidesTimestamps = false;
  readonly canBracket: boolean;
  maxBufferBytes = Infinity;
  isGone = false;
  /** In a page, set from `destroy()` until the last times are in and the device is really destroyed. */
  destroying: Promise<void> | undefined;
  /** The program's buffers with a `mapAsync` under way. */
  readonly mapping = new Set<GPUBuffer>();
  lastAsyncCompileUs = -Infinity;
  /** The first command of the latest submit. */
  latestSubmit = 0;

  /** `ordinal` counts this thread's devices from 1. */
  constructor(capture: Capture, adapter: AdapterInfo, label: string, ordinal: number) {
    const { writer, host } = capture;
    this.capture = capture;
    this.canBracket = canBracketOn(adapter);
    this.memory = new DeviceMemory(capture);
    const cacheName = (name: string): string => (ordinal === 1 ? name : `${name} (device ${ordinal})`);
    this.shaders = new ObjectCache(capture, cacheName('shaders'), 'shaders');
    this.pipelines = new ObjectCache(capture, cacheName('pipelines'), 'pipelines');
    this.bindGroups = new ObjectCache(capture, cacheName('bind groups'), 'bindGroups');
    this.buffers = new ObjectCache(capture, cacheName('buffers'), 'buffers');
    const owner = [label || (ordinal > 1 && `device ${ordinal}`), host.isWorker && host.threadName];
    const name = capture.text(['Queue', ...owner].filter(Boolean).join(' · '));
    const track = writer.tracks.append({ kind: TrackKind.queue, name, group: writer.intern(adapter.name) });
    this.log = new CommandLog(capture, track, adapter, this.buffers);
  }

  markGone(): void {
    this.isGone = true;
    this.memory.end();
    this.timing = undefined;
    this.passTiming = 'off';
  }
}

/** A `GPUBuffer`, with what its mapping needs. */
export class DeviceBuffer extends BufferResource {
  readonly device: Device;
  isMappedAtCreation = false;
  /** Rises whenever a pending `mapAsync` would be aborted. */
  unmapCount = 0;

  constructor(device: Device, native: GPUBuffer, key: BufferKey) {
    super(device.capture, native, key);
    this.device = device;
  }
}
