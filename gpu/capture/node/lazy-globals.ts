import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';

const GLOBAL_NAMES = (
  'BufferUsage MapMode TextureUsage ShaderStage ColorWrite Adapter AdapterInfo Device Queue Buffer Texture ' +
  'TextureView Sampler ExternalTexture BindGroup BindGroupLayout PipelineLayout ShaderModule ComputePipeline ' +
  'RenderPipeline CommandEncoder CommandBuffer ComputePassEncoder RenderPassEncoder RenderBundle ' +
  'RenderBundleEncoder QuerySet SupportedFeatures SupportedLimits CompilationInfo CompilationMessage ' +
  'DeviceLostInfo Error ValidationError OutOfMemoryError InternalError PipelineError UncapturedErrorEvent'
)
  .split(' ')
  .map((name) => `GPU${name}`)
  .concat('GPU');

/** The program's own copy where it has one; the run lends it one otherwise. */
function loadWebGpu(): typeof import('webgpu') {
  return createRequire(resolve(process.argv[1] ?? 'script'))('webgpu');
}

/** A property that is worked out on first use, unless the program sets it first. */
function defineLazily(owner: object, name: string, make: () => unknown): void {
  if (name in owner) return;
  const set = (value: unknown): void =>
    void Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  const get = (): unknown => {
    set(make());
    return Reflect.get(owner, name);
  };
  Object.defineProperty(owner, name, { get, set, configurable: true });
}

/** Gives Node `navigator.gpu` and the WebGPU globals, as a page has them, without loading Dawn until one is used. */
export function provideWebGpuGlobals(): void {
  // What Node has from version 21 on. Libraries that find a navigator read these without checking.
  const newerNavigator = {
    userAgent: `Node.js/${parseInt(process.versions.node)}`,
    platform: process.platform,
    hardwareConcurrency: availableParallelism(),
  };
  defineLazily(globalThis, 'navigator', () => newerNavigator);
  defineLazily(Reflect.get(globalThis, 'navigator'), 'gpu', () => loadWebGpu().create([]));
  for (const name of GLOBAL_NAMES)
    defineLazily(globalThis, name, () => Reflect.get(loadWebGpu().globals, name));
}
