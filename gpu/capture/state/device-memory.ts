import type { Capture } from '../capture.ts';

/**
 * Devices that ended with memory in hand. It is given back only if the program goes on to allocate, so that it
 * cannot inflate a later peak, while what a program never freed before its shutdown still shows.
 */
const ended: [memory: DeviceMemory, timeUs: number][] = [];

/** One device's buffers and textures, as rows of `allocations`. */
export class DeviceMemory {
  private readonly capture: Capture;
  private readonly bytesByResource = new Map<number, number>();
  private hasEnded = false;

  constructor(capture: Capture) {
    this.capture = capture;
  }

  allocate(resource: number, bytes: number, location: number): void {
    if (Number.isNaN(bytes) || this.hasEnded) return;
    for (const [memory, timeUs] of ended.splice(0)) {
      for (const held of memory.bytesByResource.keys()) memory.release(held, timeUs);
    }
    this.bytesByResource.set(resource, bytes);
    this.addRow(resource, bytes, this.capture.recentUs, location);
  }

  /** Returns whether the resource held any. */
  release(resource: number, timeUs = this.capture.nowUs()): boolean {
    const bytes = this.bytesByResource.get(resource);
    if (bytes !== undefined) this.addRow(resource, -bytes, timeUs, 0);
    return this.bytesByResource.delete(resource);
  }

  end(): void {
    if (!this.hasEnded) ended.push([this, this.capture.nowUs()]);
    this.hasEnded = true;
  }

  private addRow(resource: number, deltaBytes: number, timeUs: number, location: number): void {
    const { allocations } = this.capture.writer;
    const slot = allocations.add();
    const { columns } = allocations;
    columns.resource[slot] = resource;
    columns.timeUs[slot] = timeUs;
    columns.deltaBytes[slot] = deltaBytes;
    columns.location[slot] = location;
    this.capture.commitLater();
  }
}
