import crc32 from 'crc-32';
import { Use } from '../../../trace/rules/runtime-barriers.ts';
import type { EntryPoint, Stage } from '../../wgsl/reflect.ts';
import { integerOf } from '../descriptors.ts';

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

export function explicitLayout(entries: GPUBindGroupLayoutEntry[], identity: string): GroupLayout {
  const runtimeUses = new Map<number, number>();
  for (const { binding, visibility, buffer, storageTexture } of entries) {
    const isWritable =
      buffer?.type === 'storage' || (storageTexture && storageTexture.access !== 'read-only');
    const reads = VISIBILITY_READS.reduce((all, use, bit) => (visibility & (1 << bit) ? all | use : all), 0);
    const isUniform = buffer && (buffer.type ?? 'uniform') === 'uniform';
    // A binding that no stage can see is not used at all.
    runtimeUses.set(
      integerOf(binding),
      reads && (isWritable ? Use.write : reads | (isUniform ? Use.uniform : 0)),
    );
  }
  const dynamicBindings = entries
    .filter(({ buffer }) => buffer?.hasDynamicOffset)
    .map(({ binding }) => integerOf(binding));
  return { identity, hash: crc32.str(identity), runtimeUses, dynamicBindings, bindGroupCount: 0 };
}

/** What `layout: 'auto'` derives for one group. It fits that one pipeline only. */
export function derivedLayout(entryPoints: EntryPoint[], group: number, identity: string): GroupLayout {
  const runtimeUses = new Map<number, number>();
  for (const { stage, bindings } of entryPoints) {
    for (const { binding, kind, access } of bindings.filter((used) => used.group === group)) {
      const use = access === 'read' ? STAGE_READS[stage] | (kind === 'uniform' ? Use.uniform : 0) : Use.write;
      runtimeUses.set(binding, (runtimeUses.get(binding) ?? 0) | use);
    }
  }
  return { identity, hash: crc32.str(identity), runtimeUses, dynamicBindings: [], bindGroupCount: 0 };
}
