import { findEntryPoint, type Stage } from '../../wgsl/reflect.ts';
import { stateOf } from '../attached-state.ts';
import { descriptorText, FIXED_FUNCTIONS } from '../descriptor-text.ts';
import type { Device } from './device.ts';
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
    const constants = Object.entries(stage.constants ?? {}).map(([id, value]) => ` ${id}=${Number(value)}`);
    const entry = findEntryPoint(module.key.shader, name, stage.entryPoint);
    const entryName = entry?.name ?? stage.entryPoint ?? 'main';
    return { stage, module, entry, entryName, constants: constants.sort().join('') };
  });
  for (const module of new Set(stages.map((stage) => stage.module))) shaders.use(module, capture.recentUs);

  const [{ stage, module, entry, entryName, constants }] = stages;
  const { hash, code } = module.key;
  const fallbackName = stage.module.label || `${entryName} ${hash.slice(0, 6)}`;
  const layout = stateOf<PipelineLayout>(descriptor.layout);
  const shape = [
    ...stages.map((each) => `${each.module.key.hash} ${each.entryName}${each.constants}`),
    layout?.map((group) => group?.identity) ?? 'auto',
    descriptorText(descriptor, FIXED_FUNCTIONS),
  ].join('\n');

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
    const text = capture.text(`${descriptor.label || fallbackName}${constants} (${shortHash(shape)})`);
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
