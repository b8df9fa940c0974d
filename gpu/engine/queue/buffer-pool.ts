import { NO_ROW } from '../../../trace/model/kinds.ts';
import { UserError } from '../../../trace/model/user-error.ts';
import { type BarrierState, FRESH } from '../../../trace/rules/runtime-barriers.ts';
import { CacheCore } from '../../caches/cache-core.ts';
import type { Lease } from '../../caches/cache-store.ts';
import type { DeviceContext } from './device-context.ts';

const MOST_IDLE_BUFFERS = 16_384;

export interface Memory extends BarrierState {
  readonly id: number;
  readonly buffer: GPUBuffer;
  readonly bytes: number;
  /** The row of its first buffer, under which its memory is recorded; NO_ROW for the engine's own. */
  readonly resource: number;
  wasUsed: boolean;
}

export type Allocation = Lease<Memory>;

let lastMemoryId = 0;

/** Eight sizes to each doubling, so that similar shapes share memory and at most an eighth is wasted. */
function sizeClass(bytes: number): number {
  // No device is asked for a buffer beyond 32 bits, so what that would give does not matter.
  const step = Math.max(16, (1 << 28) >> Math.clz32(bytes));
  return Math.ceil(bytes / step) * step;
}

/** Device memory by size class, bounded by the bytes that lie idle. */
export class BufferPool {
  liveBytes = 0;
  idleBytes = 0;
  private idleCount = 0;
  private readonly context: DeviceContext;
  private readonly usage: number;
  private readonly cache: CacheCore<Memory>;
  private readonly keys = new Map<number, string>();

  /** `destroy` must wait for commands that are encoded and not yet submitted. */
  constructor(context: DeviceContext, name: string, usage: number, destroy: (buffer: GPUBuffer) => void) {
    this.context = context;
    this.usage = usage;
    this.cache = new CacheCore(
      { name, capacity: null, policy: 'exclusive', perThread: false, holds: 'buffers' },
      context.log,
      ({ value }) => {
        this.idleBytes -= value.bytes;
        this.idleCount--;
        this.record(value, -value.bytes);
        destroy(value.buffer);
      },
      // Each turn of a loop then gets the same memory for the same buffer, and so finds its bind groups again.
      ({ id }) => id,
    );
  }

  /** Throws a `UserError` if the device has no such memory. */
  take(bytes: number, resource: number = NO_ROW, timeUs?: number): Allocation {
    const size = Math.max(bytes, Math.min(sizeClass(bytes), this.context.facts.limits.maxBufferSize));
    let key = this.keys.get(size);
    if (key === undefined) this.keys.set(size, (key = `${size} B`));
    const found = this.cache.find(key, timeUs);
    const allocation = found ?? this.cache.addCreated(key, () => this.allocate(size, resource));
    if (found === undefined) this.record(allocation.value, size);
    else {
      this.idleBytes -= size;
      this.idleCount--;
    }
    this.liveBytes += size;
    return allocation;
  }

  giveBack(allocation: Allocation, timeUs?: number): void {
    this.cache.giveBack(allocation, timeUs);
    this.liveBytes -= allocation.value.bytes;
    this.idleBytes += allocation.value.bytes;
    this.idleCount++;
    const { poolBytes } = this.context.facts.settings;
    while (this.idleBytes > poolBytes || this.idleCount > MOST_IDLE_BUFFERS) this.cache.evictOldest();
  }

  releaseIdle(): void {
    this.cache.clear();
  }

  private allocate(bytes: number, resource: number): Memory {
    const { device, faults, facts } = this.context;
    const buffer = device.createBuffer({ size: bytes, usage: this.usage });
    const fault = faults.take();
    if (fault === null) {
      const id = ++lastMemoryId;
      return { id, buffer, bytes, resource, barrierState: FRESH, barrierSubmit: undefined, wasUsed: false };
    }
    if (this.idleCount === 0 || bytes > facts.limits.maxBufferSize)
      throw new UserError(`The device has no memory for ${bytes} bytes: ${fault}`);
    this.releaseIdle();
    return this.allocate(bytes, resource);
  }

  private record({ resource }: Memory, deltaBytes: number): void {
    if (resource === NO_ROW) return;
    const { log } = this.context;
    const timeUs = log.nowUs();
    const location = log.writer.intern(deltaBytes > 0 ? log.sampleLocation(timeUs) : '');
    log.writer.allocations.append({ resource, timeUs, deltaBytes, location });
  }
}
