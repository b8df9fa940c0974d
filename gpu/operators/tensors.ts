import { UserError } from '../../trace/model/user-error.ts';
import { checkOptions } from '../engine/check-options.ts';
import type { Engine } from '../engine/engine.ts';
import type { EngineBuffer } from '../engine/handles.ts';
import { fromBf16, toBf16 } from './bf16.ts';
import { isIntegerFrom } from './plan/checks.ts';
import { tooLarge } from './plan/plan.ts';
import { byteSize, type ElementType, elementCount, type Shape } from './plan/shape.ts';
import { refusal } from './signature.ts';
import { described, type DescribedLayout, Tensor } from './tensor.ts';

export interface TensorOptions {
  /** `bf16` rounds the values to nearest. Only the matrix products take it. */
  type?: ElementType;
  /** The buffer's name in the app. */
  label?: string;
}

function encode(
  caller: string,
  values: ArrayLike<number>,
  layout: DescribedLayout,
): Float32Array | Uint16Array {
  const count = elementCount(layout.shape);
  if (typeof values?.[0] !== 'number')
    throw new UserError(`${caller}: the values must be one flat list of numbers, in row-major order.`);
  if (values.length !== count)
    throw new UserError(`${caller}: ${layout.text} holds ${count} values, not ${values.length}.`);
  const floats = values instanceof Float32Array ? values : Float32Array.from(values);
  return layout.type === 'bf16' ? toBf16(floats) : floats;
}

/** The tensors in a scope's result: itself, or its own elements or properties. */
function tensorsIn(result: unknown): unknown[] {
  return result instanceof Tensor || typeof result !== 'object' || result === null
    ? [result]
    : Object.values(result);
}

/** Makes, reads and frees tensors on one thread. */
export class Tensors {
  protected readonly engine: Engine;
  /** What the innermost open scope has made. */
  private scoped: Tensor[] | undefined;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  tensor(values: ArrayLike<number>, shape: Shape = [values.length], options: TensorOptions = {}): Tensor {
    checkOptions('tensor', options, ['type', 'label']);
    const layout = this.checkedLayout('tensor', shape, options.type);
    const buffer = this.engine.buffer(encode('tensor', values, layout), {
      label: options.label ?? layout.text,
    });
    return this.owning(layout, buffer);
  }

  /** A tensor over a buffer that stays yours: one that your kernel wrote, or that another thread sent. */
  wrap(buffer: EngineBuffer, shape: Shape, options: Pick<TensorOptions, 'type'> = {}): Tensor {
    checkOptions('wrap', options, ['type']);
    const layout = this.checkedLayout('wrap', shape, options.type);
    const bytes = byteSize(layout);
    if (!(bytes <= buffer.bytes))
      throw new UserError(`wrap: ${layout.text} takes ${bytes} bytes, and the buffer has ${buffer.bytes}.`);
    return this.track(new Tensor(layout, { buffer, engine: undefined, users: 0 }));
  }

  /** The same memory under another shape, without a command. One size may be -1, for whatever is left. */
  reshape(tensor: Tensor, shape: Shape): Tensor {
    const count = elementCount(tensor.shape);
    const free = shape.indexOf(-1);
    const sizes = free < 0 ? shape : shape.with(free, count / -elementCount(shape));
    if (elementCount(sizes) !== count || !sizes.every((size) => isIntegerFrom(size, 1))) {
      throw refusal('reshape', [tensor], `its ${count} values do not fill the shape [${shape}]`);
    }
    return this.track(tensor.viewedAs(described(sizes, tensor.type)));
  }

  write(tensor: Tensor, values: ArrayLike<number>): void {
    this.engine.write(tensor.buffer, encode('write', values, tensor.layout));
  }

  async read(tensor: Tensor): Promise<Float32Array> {
    const bytes = await this.engine.read(tensor.buffer);
    const count = elementCount(tensor.shape);
    return tensor.type === 'bf16'
      ? fromBf16(new Uint16Array(bytes, 0, count))
      : new Float32Array(bytes, 0, count);
  }

  /** Disposes the tensors that `work` makes, except those it returns, alone or in an array or object. */
  scope<Result>(work: () => Result): Result {
    const outer = this.scoped;
    const made: Tensor[] = (this.scoped = []);
    let kept: unknown[] = [];
    try {
      const result = work();
      if (result instanceof Promise)
        throw new UserError(
          'scope: the function must not return a promise. Return a tensor, and read it outside.',
        );
      kept = tensorsIn(result);
      return result;
    } finally {
      this.scoped = outer;
      for (const tensor of made) {
        if (kept.includes(tensor)) outer?.push(tensor);
        else tensor.dispose();
      }
    }
  }

  protected owning(layout: DescribedLayout, buffer: EngineBuffer): Tensor {
    return this.track(new Tensor(layout, { buffer, engine: this.engine, users: 0 }));
  }

  private track(tensor: Tensor): Tensor {
    this.scoped?.push(tensor);
    return tensor;
  }

  private checkedLayout(caller: string, shape: Shape, type: ElementType = 'f32'): DescribedLayout {
    if (!Array.isArray(shape) || !shape.every((size) => isIntegerFrom(size, 1))) {
      throw new UserError(`${caller}: a shape is a list of whole numbers from 1 up, not [${shape}].`);
    }
    if (type !== 'f32' && type !== 'bf16')
      throw new UserError(`${caller}: the type must be f32 or bf16, not ${type}.`);
    const layout = described(shape, type);
    const most = this.engine.limits.maxStorageBufferBindingSize;
    if (byteSize(layout) > most) throw new UserError(`${caller}: ${tooLarge(layout, most)}.`);
    return layout;
  }
}
