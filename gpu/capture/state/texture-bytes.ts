type Block = [bytes: number, width: number, height: number];

/** An invalid texture may claim more. */
export const MOST_MIP_LEVELS = 32;

const PACKED_BYTES: Record<string, number> = {
  rgb9e5ufloat: 4,
  rgb10a2uint: 4,
  rgb10a2unorm: 4,
  rg11b10ufloat: 4,
  stencil8: 1,
  depth16unorm: 2,
  depth24plus: 4,
  'depth24plus-stencil8': 4,
  depth32float: 4,
  'depth32float-stencil8': 5,
};

function blockOf(format: string): Block {
  if (Object.hasOwn(PACKED_BYTES, format)) return [PACKED_BYTES[format], 1, 1];
  const [, channels, bits] = /^(r|rg|rgba|bgra)(8|16|32)[a-z]/.exec(format) ?? [];
  if (channels) return [(channels.length * Number(bits)) / 8, 1, 1];
  const [, width, height] = /^astc-(\d+)x(\d+)/.exec(format) ?? [];
  if (width) return [16, Number(width), Number(height)];
  if (/^(bc[14]-|etc2-rgb8|eac-r11)/.test(format)) return [8, 4, 4];
  return /^(bc|etc2|eac)/.test(format) ? [16, 4, 4] : [NaN, 1, 1];
}

/** The size of that many texels, without a driver's padding. NaN for an unknown format. */
export function texelBytes(format: string, width: number, height: number, depth: number): number {
  const [bytes, blockWidth, blockHeight] = blockOf(format);
  return Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight) * depth * bytes;
}

/** The format of the texels that a copy of this aspect moves. */
export function formatOfAspect(format: string, aspect: GPUTextureAspect | undefined): string {
  if (aspect === 'stencil-only') return 'stencil8';
  return aspect === 'depth-only' ? format.replace('-stencil8', '') : format;
}

export function textureBytes(texture: GPUTexture): number {
  const { format, width, height, depthOrArrayLayers, dimension, mipLevelCount, sampleCount } = texture;
  let bytes = 0;
  for (let level = 0; level < Math.min(mipLevelCount, MOST_MIP_LEVELS); level++) {
    const shrunk = (size: number): number => Math.max(1, size >>> level);
    const depth = dimension === '3d' ? shrunk(depthOrArrayLayers) : depthOrArrayLayers;
    bytes += texelBytes(format, shrunk(width), shrunk(height), depth);
  }
  return bytes * sampleCount;
}
