import type { AdapterInfo } from '../../trace/model/notes.ts';

const SOFTWARE_NAMES = /swiftshader|llvmpipe|lavapipe|basic render|\bwarp\b/i;

export function isNullBackend(info: GPUAdapterInfo | undefined): boolean {
  return info?.device === 'null-backend';
}

/** Whether empty passes around some work can time it. Metal orders passes only by the memory that they share. */
export function canBracketOn({ backend }: AdapterInfo): boolean {
  return backend !== 'metal';
}

/** WebGPU does not name its backend, so the caller says which one its platform uses. */
export function describeAdapter(info: GPUAdapterInfo, platformBackend: AdapterInfo['backend']): AdapterInfo {
  if (isNullBackend(info)) return { name: 'Null backend', backend: 'null', software: true };
  const allNames = [info.vendor, info.architecture, info.device, info.description].join(' ');
  if (/swiftshader/i.test(allNames)) return { name: 'SwiftShader', backend: 'vulkan', software: true };
  // Browsers leave out the device, and Dawn gives it as a slug.
  const name = info.device.replaceAll('-', ' ').trim() || `${info.vendor} ${info.architecture}`.trim();
  return {
    name: name || 'Unnamed adapter',
    backend: platformBackend,
    software: info.isFallbackAdapter || SOFTWARE_NAMES.test(allNames),
  };
}
