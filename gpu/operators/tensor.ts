import { UserError } from '../../trace/model/user-error.ts';
import type { Engine } from '../engine/engine.ts';
import type { EngineBuffer } from '../engine/handles.ts';
import { describeLayout, type ElementType, type Layout, type Shape } from './plan/shape.ts';

/** A layout with its text, which is made once because every signature contains it. */
export interface DescribedLayout extends Layout {
  readonly text: string;
}

export function described(shape: Shape, type: ElementType): DescribedLayout {
  return { shape: Object.freeze([...shape]), type, text: describeLayout({ shape, type }) };
}

/** A buffer, and how many tensors still use it. */
export interface Storage {
  readonly buffer: EngineBuffer;
  /** Takes the buffer back. There is none for a buffer that the caller owns. */
  readonly engine: Engine | undefined;
  users: number;
}

/** A shape and an element type over an engine buffer, in row-major order. */
export class Tensor {
  readonly layout: DescribedLayout;
  private storage: Storage | undefined;

  constructor(layout: DescribedLayout, storage: Storage) {
    this.layout = layout;
    this.storage = storage;
    storage.users++;
  }

  get shape(): Shape {
    return this.layout.shape;
  }

  get type(): ElementType {
    return this.layout.type;
  }

  /** For kernels of your own, or to send to another thread. */
  get buffer(): EngineBuffer {
    return this.liveStorage().buffer;
  }

  /** Safe while commands on it are pending, and harmless a second time. */
  dispose(): void {
    const { storage } = this;
    this.storage = undefined;
    if (storage && --storage.users === 0) storage.engine?.release(storage.buffer);
  }

  /** Another user of the same memory. */
  viewedAs(layout: DescribedLayout): Tensor {
    return new Tensor(layout, this.liveStorage());
  }

  private liveStorage(): Storage {
    if (this.storage) return this.storage;
    throw new UserError(`The tensor ${this.layout.text} was used after it was disposed or its scope ended.`);
  }
}
