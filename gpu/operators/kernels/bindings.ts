// Kernels move data in quads: four neighbours along the last axis. Where every row is whole quads, a quad is one
// vector access. Elsewhere it is up to four scalar ones, and its lanes past the row's end hold any value.
import type { Slot } from '../plan/plan.ts';
import { byteSize, elementCount } from '../plan/shape.ts';

export interface Binding {
  slot: number;
  /** The variable's declaration, then any functions that reach it. */
  wgsl: string;
}

export function repeat(count: number, line: (index: number) => string, separator = '\n'): string {
  return Array.from({ length: count }, (_, index) => line(index)).join(separator);
}

/** A WGSL literal. */
export function float(value: number): string {
  return `${Math.fround(value).toExponential()}f`;
}

export function quadsIn(rowLength: number): number {
  return Math.ceil(rowLength / 4);
}

function areWholeQuads(rowLengths: number[]): boolean {
  return rowLengths.every((length) => length % 4 === 0);
}

/** A length in the type turns each access's bounds check into a comparison with a constant. */
function arrayType(
  slot: Slot,
  element: string,
  elementBytes = 4 * Number(/^vec(\d)/.exec(element)?.[1] ?? 1),
): string {
  return `array<${element}, ${byteSize(slot) / elementBytes}>`;
}

/** `elementBytes` is needed for any element but a 32-bit scalar or a vector of them. */
export function readArray(name: string, slot: Slot, element: string, elementBytes?: number): Binding {
  return { slot: slot.index, wgsl: `var<storage, read> ${name}: ${arrayType(slot, element, elementBytes)};` };
}

export function writeArray(name: string, slot: Slot, element: string, elementBytes?: number): Binding {
  return {
    slot: slot.index,
    wgsl: `var<storage, read_write> ${name}: ${arrayType(slot, element, elementBytes)};`,
  };
}

function withFunctions({ slot, wgsl }: Binding, ...functions: string[]): Binding {
  return { slot, wgsl: [wgsl, ...functions].join('\n') };
}

/** Declares `NAME_at(offset) -> f32`. */
export function readScalars(name: string, slot: Slot): Binding {
  const isBf16 = slot.type === 'bf16';
  const value = isBf16
    ? `bitcast<f32>((${name}[offset >> 1] >> ((offset & 1) << 4)) << 16)`
    : `${name}[offset]`;
  return withFunctions(
    readArray(name, slot, isBf16 ? 'u32' : 'f32'),
    `fn ${name}_at(offset: u32) -> f32 { return ${value}; }`,
  );
}

/** Declares `NAME_quad(offset) -> vec4f`, whose lanes lie `stride` apart; those from `lanes` on are zero. */
export function readStrided(name: string, slot: Slot, stride: number, lanes: number): Binding {
  const last = elementCount(slot.shape) - 1;
  const lane = (index: number): string => {
    if (index >= lanes) return '0';
    return index === 0 ? `${name}_at(offset)` : `${name}_at(min(offset + ${index * stride}, ${last}))`;
  };
  return withFunctions(
    readScalars(name, slot),
    `fn ${name}_quad(offset: u32) -> vec4f { return vec4f(${repeat(4, lane, ', ')}); }`,
  );
}

/** Declares `NAME_quad(offset) -> vec4f`, for a buffer made of rows of these lengths. */
export function readQuads(name: string, slot: Slot, ...rowLengths: number[]): Binding {
  if (!areWholeQuads(rowLengths)) return readStrided(name, slot, 1, Math.max(...rowLengths));
  const isBf16 = slot.type === 'bf16';
  const words = `${name}[offset >> 2]`;
  const value = isBf16 ? `bitcast<vec4f>((${words}.xxyy >> vec4u(0, 16, 0, 16)) << vec4u(16))` : words;
  return withFunctions(
    readArray(name, slot, isBf16 ? 'vec2u' : 'vec4f'),
    `fn ${name}_quad(offset: u32) -> vec4f { return ${value}; }`,
  );
}

/** Declares `store_NAME(offset, value, room)`, where `room` counts the elements left in the row. */
export function writeQuads(name: string, slot: Slot, ...rowLengths: number[]): Binding {
  const isWhole = areWholeQuads(rowLengths);
  const storeLane = (lane: number): string =>
    lane === 0
      ? `${name}[offset] = value.x;`
      : `if (room > ${lane}) { ${name}[offset + ${lane}] = value[${lane}]; }`;
  const lanes = Math.min(4, Math.max(...rowLengths));
  return withFunctions(
    writeArray(name, slot, isWhole ? 'vec4f' : 'f32'),
    `fn store_${name}(offset: u32, value: vec4f, room: u32) {
      ${isWhole ? `${name}[offset >> 2] = value;` : repeat(lanes, storeLane)}
    }`,
  );
}
