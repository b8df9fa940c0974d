import { HOST_WRITTEN } from '../../../trace/rules/runtime-barriers.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import { attach, stateOf } from '../attached-state.ts';
import type { Patcher } from '../patcher.ts';
import { type Device, DeviceBuffer } from '../state/device.ts';
import type { Resource } from '../state/resource.ts';
import { Texture } from '../state/texture.ts';
import { recordUpload } from './queue.ts';

/** In the order of their `GPUBufferUsage` bits. */
const USAGE_NAMES =
  'map-read map-write copy-src copy-dst index vertex uniform storage indirect query-resolve'.split(' ');

export function patchResources(patcher: Patcher): void {
  patcher.observe('GPUDevice', 'createBuffer', bufferCreated, { isTimed: true });
  patcher.observe('GPUBuffer', 'unmap', bufferUnmapped, { isTimed: true });
  patcher.observe('GPUBuffer', 'destroy', (buffer: DeviceBuffer) => {
    buffer.unmapCount++;
    buffer.isMappedAtCreation = false;
    if (buffer.device.memory.release(buffer.resource)) buffer.key.released++;
  });

  patcher.observe('GPUDevice', 'createTexture', textureCreated, { isTimed: true });
  patcher.observe('GPUTexture', 'destroy', (texture: Texture) => texture.memory.release(texture.resource));
  patcher.observe(
    'GPUTexture',
    'createView',
    (texture: Texture, [descriptor]: [GPUTextureViewDescriptor?], view: object) =>
      attach(view, texture.viewOf(descriptor ?? {})),
  );
  for (const type of ['GPUBuffer', 'GPUTexture']) {
    patcher.observeLabel(type, (resource: Resource, label) => resource.setLabel(label));
  }

  patcher.replace(
    'GPUCanvasContext',
    'configure',
    (native) =>
      function (this: object, ...args: [GPUCanvasConfiguration]) {
        native.apply(this, args);
        attach(this, stateOf<Device>(args[0].device));
      },
  );
  // The browser owns a canvas's textures, so they have dependencies but are not the program's memory.
  patcher.observe('GPUCanvasContext', 'getCurrentTexture', (device: Device, _, texture: GPUTexture) => {
    if (stateOf(texture) === undefined) attach(texture, new Texture(device, texture, 'canvas'));
  });
}

function bufferCreated(
  device: Device,
  [descriptor]: [GPUBufferDescriptor],
  native: GPUBuffer,
  startUs: number,
): void {
  const { capture, buffers } = device;
  const costUs = capture.nowUs() - startUs;
  capture.commit();
  const { size, usage } = native;
  const key = buffers.keyFor(`${size} ${usage}`, () => {
    const text = `${size} bytes, ${USAGE_NAMES.filter((_, bit) => usage & (1 << bit)).join('|')}`;
    return { text: capture.writer.intern(text), made: 0, released: 0 };
  });
  const buffer = new DeviceBuffer(device, native, key);
  attach(native, buffer);
  if (capture.hasFailedSince(startUs) || size > device.maxBufferBytes) return;
  buffer.isMappedAtCreation = Boolean(descriptor.mappedAtCreation);

  const location = capture.location();
  // Two alike that live at once are both needed. One made after another was destroyed is not.
  const isAvoidable = key.released > 0;
  if (isAvoidable) key.released--;
  buffers.miss(key, { startUs, costUs, location, isAvoidable });
  device.memory.allocate(buffer.resource, size, location);
}

function bufferUnmapped(buffer: DeviceBuffer, _args: [], _result: undefined, startUs: number): void {
  buffer.unmapCount++;
  // A staging buffer's bytes count as uploaded when they are copied out of it.
  if (buffer.usage & BufferUsage.mapWrite) buffer.barrierState = HOST_WRITTEN;
  else if (buffer.isMappedAtCreation) {
    recordUpload(
      buffer.device,
      'mappedAtCreation',
      { target: buffer, targetOffset: 0, bytes: buffer.bytes },
      startUs,
    );
  }
  buffer.isMappedAtCreation = false;
}

function textureCreated(device: Device, _args: [], native: GPUTexture, startUs: number): void {
  const { capture, memory } = device;
  capture.nowUs();
  capture.commit();
  const texture = new Texture(device, native, native.label);
  attach(native, texture);
  if (!capture.hasFailedSince(startUs)) memory.allocate(texture.resource, texture.bytes, capture.location());
}
