// Reading and extending the arguments of WebGPU calls as WebIDL does, without changing the program's own objects.

/** An integer argument as the runtime takes it: 2.5, '2' and null are all accepted. */
export function integerOf(value: unknown, absent = 0): number {
  return value === undefined ? absent : Math.trunc(Number(value));
}

/** A view of `descriptor` with some members replaced. A copy would lose inherited members and getters. */
export function withMembers<T extends object>(descriptor: T, members: Partial<T>): T {
  return new Proxy(members as T, {
    get: (_, key) => Reflect.get(Object.hasOwn(members, key) ? members : descriptor, key),
    has: (_, key) => key in members || key in descriptor,
  });
}

export function isSequence(value: unknown): value is Iterable<unknown> {
  return (
    typeof value === 'object' && typeof (value as Iterable<unknown> | null)?.[Symbol.iterator] === 'function'
  );
}

/**
 * Any iterable will do as a WebGPU sequence, but it may be readable only once. The result keeps the items as the
 * runtime reads them, for capture to read after it. It is no array, so a runtime that insists on one still refuses.
 */
export function rereadable<T>(sequence: T): T {
  if (Array.isArray(sequence) || ArrayBuffer.isView(sequence) || !isSequence(sequence)) return sequence;
  return replayed(sequence) as T;
}

function replayed(sequence: Iterable<unknown>): Iterable<unknown> {
  let items: unknown[] | undefined;
  return {
    *[Symbol.iterator]() {
      if (items !== undefined) return yield* items;
      items = [];
      for (const item of sequence) {
        items.push(item);
        yield item;
      }
    },
  };
}

/** For a call's `prepare` step: makes the sequence at `args[index]`, or its `member`, safe to read again. */
export function rereadableArgument(index: number, member?: string): (args: unknown[]) => void {
  return (args) => {
    const argument = args[index] as Record<string, unknown> | undefined;
    const sequence = member === undefined ? argument : argument?.[member];
    const safe = rereadable(sequence);
    if (!Object.is(safe, sequence))
      args[index] = member === undefined ? safe : withMembers(argument!, { [member]: safe });
  };
}

/** Null and undefined stand for an empty descriptor. Anything else is the runtime's to refuse. */
export function isDescriptor(value: unknown): boolean {
  return value === undefined || typeof value === 'object' || typeof value === 'function';
}

export function extentOf(extent: GPUExtent3D): [width: number, height: number, depth: number] {
  const [width, height, depth] = isSequence(extent)
    ? extent
    : [extent.width, extent.height, extent.depthOrArrayLayers];
  return [integerOf(width, 1), integerOf(height, 1), integerOf(depth, 1)];
}

/** The bytes that a call takes from `data`. Offset and size count elements of a typed array, else bytes. */
export function dataWindow(
  data: GPUAllowSharedBufferSource,
  offset?: number,
  size?: number,
): [byteOffset: number, byteLength: number] {
  const elementBytes = (data as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const byteOffset = integerOf(offset) * elementBytes;
  return [byteOffset, size === undefined ? data.byteLength - byteOffset : integerOf(size) * elementBytes];
}

/** A private copy of those bytes. Throws a RangeError when they are out of bounds. */
export function copyOfData(data: GPUAllowSharedBufferSource, offset?: number, size?: number): Uint8Array {
  const [byteOffset, byteLength] = dataWindow(data, offset, size);
  if (byteOffset < 0 || byteOffset + byteLength > data.byteLength)
    throw new RangeError('The offset and size are outside the data.');
  const view = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  return new Uint8Array(view.buffer, view.byteOffset + byteOffset, byteLength).slice();
}
