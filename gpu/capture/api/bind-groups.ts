import { attach, stateOf } from '../attached-state.ts';
import { isSampled } from '../capture.ts';
import { rereadableArgument } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { BindGroup, type BoundResource } from '../state/bind-group.ts';
import type { Device } from '../state/device.ts';
import { descriptorText, explicitLayout, type GroupLayout } from '../state/layouts.ts';
import { type Pipeline, shortHash } from '../state/pipeline.ts';
import { BufferResource, type Resource } from '../state/resource.ts';

/** Views, samplers and external textures are equal only to themselves. */
const serials = new WeakMap<object, number>();
let lastSerial = 0;

function serialOf(object: object): number {
  if (!serials.has(object)) serials.set(object, ++lastSerial);
  return serials.get(object)!;
}

export function patchBindGroups(patcher: Patcher): void {
  patcher.observe(
    'GPUDevice',
    'createBindGroupLayout',
    (_: Device, [descriptor]: [GPUBindGroupLayoutDescriptor], native: object) => {
      const entries = [...descriptor.entries].sort(byBinding);
      attach(native, explicitLayout(entries, `layout ${shortHash(descriptorText(entries))}`));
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
      attach(native, pipeline.layoutOf(Number(group))),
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
  const bound: BoundResource[] = [];
  let identity = `${layout?.identity}:`;
  for (const entry of descriptor.entries) {
    // A buffer comes bare or in a binding.
    const given = entry.resource as GPUBufferBinding;
    const bare = stateOf<Resource>(given);
    const resource = bare ?? stateOf<Resource>(given.buffer);
    const offset = bare ? 0 : Number(given.offset ?? 0);
    const size = bare ? Infinity : Number(given.size ?? Infinity);
    const binding = Number(entry.binding);
    if (resource !== undefined) bound.push({ binding, resource, offset, size });
    if (!(resource instanceof BufferResource)) identity += ` ${binding}=object${serialOf(given)}`;
    else if (offset === 0 && size >= resource.bytes) identity += ` ${binding}=buffer${resource.resource}`;
    else
      identity += ` ${binding}=buffer${resource.resource}[${offset},${Math.min(offset + size, resource.bytes)})`;
  }
  const key = bindGroups.keyFor(identity, () => ({ text: capture.text(identity), made: 0 }));
  attach(native, new BindGroup(key, layout, bound));
  const location = layout && isSampled(layout.bindGroupCount++) ? capture.location() : 0;
  bindGroups.miss(key, { startUs, costUs, location });
  capture.commit();
}
