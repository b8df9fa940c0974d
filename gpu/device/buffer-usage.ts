/** `GPUBufferUsage` and its kin are globals only in a page. The values are fixed by the WebGPU specification. */
export const BufferUsage = {
  mapRead: 0x1,
  mapWrite: 0x2,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  queryResolve: 0x200,
} as const;

export const MAP_MODE_READ = 0x1;
export const COMPUTE_STAGE = 0x4;
