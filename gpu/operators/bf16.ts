// A bf16 is the upper half of an f32.

/** Rounds to nearest, ties to even, and pads to whole 32-bit words. */
export function toBf16(values: Float32Array): Uint16Array {
  const bits = new Uint32Array(values.buffer, values.byteOffset, values.length);
  const halves = new Uint16Array(values.length + (values.length % 2));
  for (let index = 0; index < bits.length; index++) {
    const word = bits[index];
    // Rounding could carry a NaN over into an infinity or a zero.
    halves[index] = Number.isNaN(values[index]) ? 0x7fc0 : (word + 0x7fff + ((word >>> 16) & 1)) >>> 16;
  }
  return halves;
}

export function fromBf16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) bits[index] = halves[index] << 16;
  return new Float32Array(bits.buffer);
}
