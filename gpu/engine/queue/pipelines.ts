import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../../trace/model/user-error.ts';
import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { CacheCore } from '../../caches/cache-core.ts';
import { describeCache } from '../../caches/cache-description.ts';
import { COMPUTE_STAGE } from '../../device/buffer-usage.ts';
import type { Kernel, KernelSource } from '../handles.ts';
import type { DeviceContext } from './device-context.ts';
import { kernelKey, reflectKernel } from './reflect-kernel.ts';

const TYPE_LETTERS = { uniform: 'u', 'read-only-storage': 'r', storage: 'w' };
const TYPE_USES = {
  uniform: Use.computeRead | Use.uniform,
  'read-only-storage': Use.computeRead,
  storage: Use.write,
};
const WGSL_POSITION = /:(\d+):(\d+) error: (.*)/;

export interface GroupLayout {
  readonly layout: GPUBindGroupLayout;
  /** Equal for equal layouts, whose kernels can share bind groups. */
  readonly key: string;
  /** The kernel's bindings from `first` up to `end` are in this group. */
  readonly first: number;
  readonly end: number;
  /** One for each uniform, filled in for each dispatch. */
  readonly dynamicOffsets: number[];
}

export interface Program {
  readonly kernel: Kernel;
  readonly pipeline: GPUComputePipeline;
  readonly groups: readonly GroupLayout[];
  /** Its row in `programs`. */
  readonly row: number;
  /** For each binding, its `Use` as Dawn sees it. */
  readonly uses: readonly number[];
  /** For each binding, the smallest size that the device has accepted. */
  readonly provenBytes: number[];
}

/** Compiled kernels, by their source. */
export class Pipelines {
  private readonly context: DeviceContext;
  private readonly cache: CacheCore<Program>;

  constructor(context: DeviceContext) {
    this.context = context;
    const options = {
      name: 'pipelines',
      capacity: context.facts.settings.pipelineCacheCapacity,
      holds: 'pipelines',
    } as const;
    this.cache = new CacheCore(describeCache(options, 'lru', true), context.log);
  }

  compile(source: KernelSource, location: string): Kernel {
    const key = kernelKey(source);
    return (this.cache.find(key) ?? this.add(source, key, location)).value.kernel;
  }

  /** A kernel outlives its place in the cache, and is then compiled again. */
  programOf(kernel: Kernel, timeUs: number, location: string): Program {
    return (this.cache.find(kernel.key, timeUs) ?? this.add(kernel, kernel.key, location)).value;
  }

  clear(): void {
    this.cache.clear();
  }

  private add(source: KernelSource, key: string, location: string): { value: Program } {
    this.dump(key, source.code);
    return this.cache.addCreated(key, () => this.build(source, key, location), location);
  }

  private build(source: KernelSource, key: string, location: string): Program {
    const { device, faults, log } = this.context;
    const startUs = log.nowUs();
    const check = (): void => {
      const fault = faults.take();
      if (fault === null) return;
      const [, line, column, reason] = WGSL_POSITION.exec(fault) ?? [];
      const problem = reason === undefined ? `: ${fault}` : `, line ${line}, column ${column}: ${reason}`;
      const message = `WGSL error in kernel "${source.name ?? source.entryPoint ?? 'unnamed'}"${problem}`;
      log.note({ type: 'error', timeUs: startUs, message, location: location || null });
      throw new UserError(message);
    };
    const module = device.createShaderModule({ code: source.code });
    check();
    const kernel = reflectKernel(source, key);
    const groups = this.layoutsOf(kernel);
    const pipeline = device.createComputePipeline({
      label: kernel.name,
      layout: device.createPipelineLayout({ bindGroupLayouts: groups.map(({ layout }) => layout) }),
      compute: { module, entryPoint: kernel.entryPoint, constants: kernel.constants },
    });
    check();
    const row = this.record(kernel, location);
    log.compiled(row, kernel.name, startUs, location);
    const uses = kernel.bindings.map(({ type }) => TYPE_USES[type]);
    return { kernel, pipeline, groups, row, uses, provenBytes: kernel.bindings.map(() => Infinity) };
  }

  /** Explicit layouts, since `auto` allows neither dynamic offsets nor bind groups shared between kernels. */
  private layoutsOf({ name, bindings }: Kernel): GroupLayout[] {
    const { device, facts } = this.context;
    const groupCount = (bindings.at(-1)?.group ?? -1) + 1;
    if (groupCount > facts.limits.maxBindGroups) {
      throw new UserError(
        `Kernel "${name}" uses group ${groupCount - 1}, and this adapter has ${facts.limits.maxBindGroups}.`,
      );
    }
    return Array.from({ length: groupCount }, (_, group) => {
      const members = bindings.filter((member) => member.group === group);
      const first = bindings.filter((member) => member.group < group).length;
      const entries = members.map(({ binding, type }) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type, hasDynamicOffset: type === 'uniform' },
      }));
      return {
        layout: device.createBindGroupLayout({ entries }),
        key:
          members
            .map(({ binding, type }, at) => (binding === at ? '' : binding) + TYPE_LETTERS[type])
            .join('') || 'empty',
        first,
        end: first + members.length,
        dynamicOffsets: members.filter(({ type }) => type === 'uniform').map(() => 0),
      };
    });
  }

  private record({ code, entryPoint, workgroupSize }: Kernel, location: string): number {
    const { writer } = this.context.log;
    const [localX, localY, localZ] = workgroupSize ?? [0, 0, 0];
    return writer.programs.append({
      code: writer.intern(code),
      entryPoint: writer.intern(entryPoint),
      location: writer.intern(location),
      localX,
      localY,
      localZ,
    });
  }

  /** Before compiling, so that the source of a WGSL error is there too. */
  private dump(key: string, code: string): void {
    const folder = this.context.facts.settings.dumpShadersTo;
    if (folder === '') return;
    const [, name, digest] = /^(.*?) ?#([\da-f]{12})/s.exec(key)!;
    const stem = name.replaceAll(/[^\p{L}\p{N}_-]+/gu, '_').slice(0, 60) || 'kernel';
    try {
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${stem}-${digest}.wgsl`), code);
    } catch (error) {
      throw new UserError(`Cannot dump shader sources: ${messageOf(error)}`);
    }
  }
}
