import { type BarrierState, FRESH } from '../../../trace/rules/runtime-barriers.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import { bytesOf } from '../describe-transfers.ts';

const ARENA_BYTES = 256 * 1024;
/** The largest that WebGPU may ask of a uniform's offset. */
export const ARENA_ALIGNMENT = 256;

/** A uniform's size is a multiple of 16, even where its last member ends sooner. */
export function valueBytes(value: ArrayBufferView): number {
  return (value.byteLength + 15) & ~15;
}

/**
 * Carries by-value uniforms and small uploads. They go up in one write before each submit, so they split no
 * pass and make no dependency. That write takes its turn on the queue, so one buffer is enough.
 */
export class Arena implements BarrierState {
  readonly buffer: GPUBuffer;
  barrierState: number = FRESH;
  barrierSubmit: number | undefined = undefined;
  private readonly bytes = new Uint8Array(ARENA_BYTES);
  private readonly floats = new Float32Array(this.bytes.buffer);
  private readonly words = new Uint32Array(this.bytes.buffer);
  private used = 0;

  constructor(device: GPUDevice) {
    const usage = BufferUsage.uniform | BufferUsage.copySource | BufferUsage.copyTarget;
    this.buffer = device.createBuffer({ size: ARENA_BYTES, usage });
  }

  get freeBytes(): number {
    return ARENA_BYTES - this.used;
  }

  /** Returns its offset. Zeros follow it. */
  add(value: ArrayBufferView): number {
    const offset = this.used;
    // Asking a small typed array for its buffer makes V8 allocate one, so the usual kinds are copied as they are.
    if (value instanceof Float32Array) this.floats.set(value, offset / 4);
    else if (value instanceof Uint32Array || value instanceof Int32Array) this.words.set(value, offset / 4);
    else this.bytes.set(bytesOf(value), offset);
    this.used += (value.byteLength + ARENA_ALIGNMENT - 1) & -ARENA_ALIGNMENT;
    return offset;
  }

  upload(queue: GPUQueue): void {
    if (this.used === 0) return;
    queue.writeBuffer(this.buffer, 0, this.bytes.buffer, 0, this.used);
    this.bytes.fill(0, 0, this.used);
    this.used = 0;
    this.barrierState = FRESH;
    this.barrierSubmit = undefined;
  }
}
