import { stateOf } from '../attached-state.ts';
import { integerOf } from '../descriptors.ts';
import type { GroupLayout } from './layouts.ts';
import { BufferResource, type Usable } from './resource.ts';

/** One entry of a bind group. */
export interface BoundEntry {
  binding: number;
  /** Undefined for a sampler or an external texture, which no command writes. */
  resource: Usable | undefined;
  /** A buffer's row, or a negative number for any other object, which is equal only to itself. */
  id: number;
  offset: number;
  size: number;
}

const objectIds = new WeakMap<object, number>();
let lastObjectId = 0;

export function boundEntry(entry: GPUBindGroupEntry): BoundEntry {
  const binding = integerOf(entry.binding);
  // A buffer comes bare or in a binding.
  const given = entry.resource as GPUBufferBinding;
  const bare = stateOf<Usable>(given);
  const resource = bare ?? stateOf<Usable>(given.buffer);
  if (resource instanceof BufferResource) {
    const offset = bare ? 0 : integerOf(given.offset);
    const size = bare ? resource.bytes : integerOf(given.size, resource.bytes - offset);
    return { binding, resource, id: resource.resource, offset, size };
  }
  if (!objectIds.has(given)) objectIds.set(given, --lastObjectId);
  return { binding, resource, id: objectIds.get(given)!, offset: 0, size: Infinity };
}

/** 53 bits that stand for a group's layout and entries, in any order. Building its text each time is much slower. */
export function hashOfGroup(layout: GroupLayout | undefined, entries: BoundEntry[]): number {
  let high = 0;
  let low = 0;
  for (const { binding, id, offset, size } of entries) {
    const mixed = mix(mix(mix(mix(layout?.hash ?? 0, binding), id), offset), size);
    high += mixed;
    low += mix(mix(mix(mixed, id), offset), size);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || (layout?.hash ?? 0);
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b) ^ (product >>> 13);
}

export function describeGroup(layout: GroupLayout | undefined, entries: BoundEntry[]): string {
  let text = `${layout?.identity}:`;
  for (const { binding, resource, id, offset, size } of entries) {
    text += id < 0 ? ` ${binding}=object${-id}` : ` ${binding}=buffer${id}`;
    if (resource instanceof BufferResource && size !== resource.bytes) text += `[${offset},${offset + size})`;
  }
  return text;
}
