/** Through one of these, every Linux GPU driver reaches its hardware. With none, only a software adapter can work. */
export const GPU_DEVICE_FILES = [
  '/dev/dri',
  '/dev/nvidiactl',
  '/dev/dxg',
  '/dev/mali0',
  '/dev/kgsl-3d0',
  '/dev/nvmap',
];
