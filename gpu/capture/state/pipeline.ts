import crc32 from 'crc-32';
import type { EntryPoint, Shader } from '../../wgsl/reflect.ts';
import { Touch } from './footprint.ts';
import { derivedLayout, type GroupLayout } from './layouts.ts';
import type { Cached, CacheKey } from './object-cache.ts';

/** Above any device's `maxBindGroups`. A higher index is an error, and must not size an array. */
export const MOST_GROUPS = 16;

export function shortHash(text: string): string {
  return (crc32.str(text) >>> 0).toString(16).padStart(8, '0');
}

/** One WGSL text, however many modules were made from it. */
export interface ShaderKey extends CacheKey {
  readonly hash: string;
  /** The id of the text. */
  readonly code: number;
  readonly shader: Shader;
}

export interface ShaderModule extends Cached {
  readonly key: ShaderKey;
  readonly location: number;
}

/** Null where a pipeline layout leaves a group out. */
export type PipelineLayout = (GroupLayout | null)[];

export interface PipelineKey extends CacheKey {
  /** The row in `programs`. */
  readonly program: number;
}

export interface PipelineParts {
  key: PipelineKey;
  /** What it is called while it has no label of its own. */
  fallbackName: string;
  entryPoints: EntryPoint[];
  /** Undefined for `auto`. */
  layout: PipelineLayout | undefined;
  /** Tells its derived layouts from those of every other pipeline. */
  serial: number;
}

export class Pipeline implements Cached {
  readonly native: GPUComputePipeline | GPURenderPipeline;
  readonly key: PipelineKey;
  uses = 0;
  dispatches = 0;
  /** The id of its name, or 0 when that must be looked up again. */
  nameText = 0;
  /** The indices of the bind groups that its commands use. */
  readonly groups: number[];
  /** What its shaders really do, as a `Touch` by group and binding. */
  readonly touches: (Map<number, number> | undefined)[] = [];
  private readonly parts: PipelineParts;
  private readonly layouts: PipelineLayout;

  constructor(native: Pipeline['native'], parts: PipelineParts) {
    this.native = native;
    this.key = parts.key;
    this.parts = parts;
    this.layouts = parts.layout ?? [];
    for (const { group, binding, isRead, isWritten } of parts.entryPoints.flatMap(
      (entry) => entry.bindings,
    )) {
      if (!(group < MOST_GROUPS)) continue;
      const touches = (this.touches[group] ??= new Map());
      touches.set(
        binding,
        (touches.get(binding) ?? 0) | (isRead ? Touch.read : 0) | (isWritten ? Touch.write : 0),
      );
    }
    this.groups = (parts.layout ?? this.touches).flatMap((used, group) => (used ? [group] : []));
  }

  get name(): string {
    return this.native.label || this.parts.fallbackName;
  }

  layoutOf(group: number): GroupLayout | undefined {
    const { layout, entryPoints, serial } = this.parts;
    if (layout !== undefined || !(group < MOST_GROUPS)) return this.layouts[group] ?? undefined;
    return (this.layouts[group] ??= derivedLayout(
      entryPoints,
      group,
      `${this.name} #${serial} group ${group}`,
    ));
  }
}
