import { attach, stateOf } from '../attached-state.ts';
import { isSampled } from '../capture.ts';
import { descriptorText, LAYOUT_ENTRIES } from '../descriptor-text.ts';
import { integerOf, rereadableArgument } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { BindGroup } from '../state/bind-group.ts';
import { type BoundEntry, boundEntry, describeGroup, hashOfGroup } from '../state/bound-entries.ts';
import type { Device } from '../state/device.ts';
import { explicitLayout, type GroupLayout } from '../state/layouts.ts';
import { type Pipeline, shortHash } from '../state/pipeline.ts';

export function patchBindGroups(patcher: Patcher): void {
  patcher.observe(
    'GPUDevice',
    'createBindGroupLayout',
    (_: Device, [descriptor]: [GPUBindGroupLayoutDescriptor], native: object) => {
      const entries = [...descriptor.entries].sort(byBinding);
      attach(native, explicitLayout(entries, `layout ${shortHash(descriptorText(entries, LAYOUT_ENTRIES))}`));
    },
    { prepare: rereadableArgument(0, 'entries') },
  );
  patcher.observe(
    'GPUDevice',
    'createPipelineLayout',
    (_: Device, [{ bindGroupLayouts }]: [GPUPipelineLayoutDescriptor], native: object) =>
      attach(
        native,
        Array.from(bindGroupLayouts, (layout) => stateOf<GroupLayout>(layout) ?? null),
      ),
    { prepare: rereadableArgument(0, 'bindGroupLayouts') },
  );
  for (const type of ['GPUComputePipeline', 'GPURenderPipeline']) {
    patcher.observe(type, 'getBindGroupLayout', (pipeline: Pipeline, [group]: [number], native: object) =>
      attach(native, pipeline.layoutOf(integerOf(group))),
    );
  }
  patcher.observe('GPUDevice', 'createBindGroup', bindGroupCreated, {
    prepare: rereadableArgument(0, 'entries'),
    isTimed: true,
  });
}

function byBinding(a: { binding: number }, b: { binding: number }): number {
  return a.binding - b.binding;
}

function bindGroupCreated(
  device: Device,
  [descriptor]: [GPUBindGroupDescriptor],
  native: object,
  startUs: number,
): void {
  const { capture, bindGroups } = device;
  const costUs = capture.nowUs() - startUs;
  const layout = stateOf<GroupLayout>(descriptor.layout);
  const entries: BoundEntry[] = [];
  for (const entry of descriptor.entries) entries.push(boundEntry(entry));
  const key = bindGroups.keyFor(hashOfGroup(layout, entries), () => ({
    text: capture.text(describeGroup(layout, entries)),
    made: 0,
  }));
  attach(native, new BindGroup(key, layout, entries));
  const location = layout && isSampled(layout.bindGroupCount++) ? capture.location() : 0;
  bindGroups.miss(key, { startUs, costUs, location });
  capture.commit();
}
