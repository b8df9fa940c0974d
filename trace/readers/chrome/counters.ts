import { TrackKind } from '../../model/kinds.ts';
import { Field } from './fields.ts';
import type { Gathered } from './gathered.ts';
import type { Process } from './lanes.ts';
import type { ScannedEvent } from './scanned-event.ts';

/** Device memory in use, as MXNet, TensorFlow 1 and our own export name it. */
const DEVICE_MEMORY = /^(?:Memory: gpu\/\d+|gpu_(?:\d+_)?bfc|Device memory bytes)$/i;
/** PyTorch's `DeviceType::CPU`. */
const TORCH_CPU = 0;

export class Counters {
  private readonly gathered: Gathered;

  constructor(gathered: Gathered) {
    this.gathered = gathered;
  }

  /** Each argument is a series. Returns a fault, as `TraceEvents.add` does. */
  add(event: ScannedEvent, name: string, process: Process, timeUs: number): string | null {
    const counter = event.has(Field.id) ? `${name} ${event.text(Field.id)}` : name;
    let hasValue = false;
    for (const [key, given] of Object.entries(event.args())) {
      const value = typeof given === 'string' ? parseFloat(given) : given;
      if (typeof value !== 'number' || !Number.isFinite(value)) continue;
      const series = key === name || key === 'value' || key === '' ? counter : `${counter} ${key}`;
      this.addSample(process, series, DEVICE_MEMORY.test(series), timeUs, value);
      hasValue = true;
    }
    return hasValue ? null : 'is a counter without a value';
  }

  /** PyTorch's `[memory]` instants carry the allocator's total. */
  addTorchMemory(event: ScannedEvent, process: Process, timeUs: number): void {
    const isDevice = event.number(Field.deviceType) !== TORCH_CPU;
    const series = isDevice
      ? `Allocated on device ${event.number(Field.deviceId)}`
      : 'Bytes allocated on the host';
    this.addSample(process, series, isDevice, timeUs, event.number(Field.totalAllocated));
  }

  private addSample(
    process: Process,
    series: string,
    isDeviceMemory: boolean,
    timeUs: number,
    value: number,
  ): void {
    const { lanes, samples } = this.gathered;
    const lane = lanes.added(process, series);
    if (isDeviceMemory) lane.unit = 'bytes';
    const row = samples.add();
    samples.lane[row] = lane.index;
    samples.timeUs[row] = timeUs;
    samples.value[row] = value;
  }
}

/** In time order, which the file need not have. */
export function writeCounters({ samples, lanes, output }: Gathered): void {
  const { counters } = output.writer;
  for (const row of samples.all().sort((a, b) => samples.timeUs[a] - samples.timeUs[b])) {
    const track = lanes.track(lanes.all[samples.lane[row]], TrackKind.counter);
    const slot = counters.add();
    counters.columns.track[slot] = track;
    counters.columns.timeUs[slot] = samples.timeUs[row];
    counters.columns.value[slot] = samples.value[row];
    output.flushIfFull();
  }
}
