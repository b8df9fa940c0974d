import { findEntryPoint, type Stage } from '../../wgsl/reflect.ts';
import { stateOf } from '../attached-state.ts';
import type { Device } from './device.ts';
import { descriptorText } from './layouts.ts';
import { type PipelineLayout, type PipelineParts, type ShaderModule, shortHash } from './pipeline.ts';

export type Descriptor = GPUPipelineDescriptorBase & Partial<Record<Stage, GPUProgrammableStage>>;

let lastSerial = 0;

/** Reads a pipeline's descriptor, which counts as a use of its shaders. The first stage present names it. */
export function partsOf(device: Device, descriptor: Descriptor, stageNames: Stage[]): PipelineParts {
  const { capture, pipelines, shaders } = device;
  const stages = stageNames.flatMap((name) => {
    const stage = descriptor[name];
    if (!stage) return [];
    const module = stateOf<ShaderModule>(stage.module)!;
    const entry = findEntryPoint(module.key.shader, name, stage.entryPoint);
    return { name, stage, module, entry, entryName: entry?.name ?? stage.entryPoint ?? 'main' };
  });
  for (const module of new Set(stages.map((stage) => stage.module))) shaders.use(module, capture.recentUs);

  const [{ stage, module, entry, entryName }] = stages;
  const { hash, code } = module.key;
  const fallbackName = stage.module.label || `${entryName} ${hash.slice(0, 6)}`;
  const layout = stateOf<PipelineLayout>(descriptor.layout);
  const shape = descriptorText({
    ...descriptor,
    ...Object.fromEntries(
      stages.map((each) => [
        each.name,
        {
          ...each.stage,
          module: each.module.key.hash,
          entryPoint: each.entryName,
          constants: each.stage.constants ?? {},
        },
      ]),
    ),
    layout: layout?.map((group) => group?.identity) ?? 'auto',
  });

  const key = pipelines.keyFor(shape, () => {
    const [localX, localY, localZ] = entry?.workgroupSize(stage.constants) ?? [0, 0, 0];
    const entryPoint = capture.text(entryName);
    const program = capture.writer.programs.append({
      code,
      entryPoint,
      localX,
      localY,
      localZ,
      location: module.location,
    });
    const constants = Object.entries(stage.constants ?? {}).map(([name, value]) => ` ${name}=${value}`);
    const text = capture.text(
      `${descriptor.label || fallbackName}${constants.join('')} (${shortHash(shape)})`,
    );
    return { text, made: 0, program };
  });
  return {
    key,
    fallbackName,
    layout,
    serial: ++lastSerial,
    entryPoints: stages.flatMap((each) => each.entry ?? []),
  };
}
