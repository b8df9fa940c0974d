import crc32 from 'crc-32';
import { Use } from '../../../trace/rules/runtime-barriers.ts';
import type { EntryPoint, Stage } from '../../wgsl/reflect.ts';

/** What the runtime takes each binding of a group to be used for. */
export interface GroupLayout {
  /** Equal for layouts whose bind groups are interchangeable. */
  readonly identity: string;
  /** Of `identity`. */
  readonly hash: number;
  /** A `Use` by binding number. */
  readonly runtimeUses: Map<number, number>;
  /** The bindings with a dynamic offset, in the order that their offsets are given. */
  readonly dynamicBindings: number[];
  bindGroupCount: number;
}

const STAGE_READS: Record<Stage, number> = {
  vertex: Use.vertexStageRead,
  fragment: Use.fragmentStageRead,
  compute: Use.computeRead,
};
/** In the order of their `GPUShaderStage` bits. */
const VISIBILITY_READS = Object.values(STAGE_READS);

/** Stable text for a descriptor, leaving out labels, which make no object differ. */
export function descriptorText(descriptor: unknown): string {
  return JSON.stringify(descriptor, (key, value: unknown) => {
    if (key === 'label') return undefined;
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    if (Symbol.iterator in value) return [...(value as Iterable<unknown>)];
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function explicitLayout(entries: GPUBindGroupLayoutEntry[], identity: string): GroupLayout {
  const runtimeUses = new Map<number, number>();
  for (const { binding, visibility, buffer, storageTexture } of entries) {
    const isWritable =
      buffer?.type === 'storage' || (storageTexture && storageTexture.access !== 'read-only');
    const reads = VISIBILITY_READS.reduce((all, use, bit) => (visibility & (1 << bit) ? all | use : all), 0);
    runtimeUses.set(Number(binding), isWritable && reads !== 0 ? Use.write : reads);
  }
  const dynamicBindings = entries
    .filter(({ buffer }) => buffer?.hasDynamicOffset)
    .map((e) => Number(e.binding));
  return { identity, hash: crc32.str(identity), runtimeUses, dynamicBindings, bindGroupCount: 0 };
}

/** What `layout: 'auto'` derives for one group. It fits that one pipeline only. */
export function derivedLayout(entryPoints: EntryPoint[], group: number, identity: string): GroupLayout {
  const runtimeUses = new Map<number, number>();
  for (const { stage, bindings } of entryPoints) {
    for (const { binding, access } of bindings.filter((used) => used.group === group)) {
      runtimeUses.set(
        binding,
        (runtimeUses.get(binding) ?? 0) | (access === 'read' ? STAGE_READS[stage] : Use.write),
      );
    }
  }
  return { identity, hash: crc32.str(identity), runtimeUses, dynamicBindings: [], bindGroupCount: 0 };
}
