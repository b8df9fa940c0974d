// Reading and extending the arguments of WebGPU calls, without changing the program's own objects.

/** A view of `descriptor` with some members replaced. A copy would lose inherited members and getters. */
export function withMembers<T extends object>(descriptor: T, members: Partial<T>): T {
  return new Proxy(members as T, {
    get: (_, key) => Reflect.get(Object.hasOwn(members, key) ? members : descriptor, key),
    has: (_, key) => key in members || key in descriptor,
  });
}

/**
 * Any iterable will do as a WebGPU sequence, but an iterator can be read only once and capture reads it too.
 * The result is no array, so that a runtime that insists on arrays still refuses it.
 */
export function rereadable<T>(sequence: T): T {
  if (Array.isArray(sequence) || typeof (sequence as Iterator<unknown> | undefined)?.next !== 'function') {
    return sequence;
  }
  const items = [...(sequence as Iterable<unknown>)];
  return { [Symbol.iterator]: () => items.values() } as T;
}

/** For a call's `prepare` step: makes the sequence at `args[index]`, or its `member`, safe to read again. */
export function rereadableArgument(index: number, member?: string): (args: unknown[]) => void {
  return (args) => {
    const argument = args[index] as Record<string, unknown> | undefined;
    const sequence = member === undefined ? argument : argument?.[member];
    const safe = rereadable(sequence);
    if (safe !== sequence)
      args[index] = member === undefined ? safe : withMembers(argument!, { [member]: safe });
  };
}

/** Null and undefined stand for an empty descriptor. Anything else is the runtime's to refuse. */
export function isDescriptor(value: unknown): boolean {
  return value === undefined || typeof value === 'object';
}

export function extentOf(extent: GPUExtent3D): [width: number, height: number, depth: number] {
  const [width = 1, height = 1, depth = 1] =
    Symbol.iterator in extent ? extent : [extent.width, extent.height, extent.depthOrArrayLayers];
  return [width, height, depth];
}

/** The bytes that a call takes from `data`. Offset and size count elements of a typed array, else bytes. */
export function dataWindow(
  data: GPUAllowSharedBufferSource,
  offset = 0,
  size?: number,
): [byteOffset: number, byteLength: number] {
  const elementBytes = (data as Uint8Array).BYTES_PER_ELEMENT ?? 1;
  const byteOffset = offset * elementBytes;
  return [byteOffset, size === undefined ? data.byteLength - byteOffset : size * elementBytes];
}

/** A private copy of those bytes. Throws a RangeError when they are out of bounds. */
export function copyOfData(data: GPUAllowSharedBufferSource, offset?: number, size?: number): Uint8Array {
  const [byteOffset, byteLength] = dataWindow(data, offset, size);
  if (byteOffset + byteLength > data.byteLength)
    throw new RangeError('The size is beyond the end of the data.');
  const view = ArrayBuffer.isView(data) ? data : new Uint8Array(data);
  return new Uint8Array(view.buffer, view.byteOffset + byteOffset, byteLength).slice();
}
