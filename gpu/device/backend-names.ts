import type { AdapterInfo } from '../../trace/model/notes.ts';

const BACKENDS = new Map<string, AdapterInfo['backend']>([
  ['vulkan', 'vulkan'],
  ['vk', 'vulkan'],
  ['d3d12', 'd3d12'],
  ['d3d', 'd3d12'],
  ['metal', 'metal'],
  ['opengl', 'opengl'],
  ['opengles', 'opengl'],
]);

/** From Dawn's own name for it, in a `backend=` flag or a browser's adapter info. */
export function backendNamed(name: unknown): AdapterInfo['backend'] {
  return BACKENDS.get(String(name).toLowerCase()) ?? 'unknown';
}
