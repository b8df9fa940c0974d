// Text that is equal for descriptors that make equal objects. Like the runtime, it reads the members that WebGPU
// defines, inherited or not, and none of the others that libraries keep on their descriptors.

/** A member's default, a dictionary's members, or a sequence's items. */
type Shape = string | number | boolean | undefined | { [member: string]: Shape } | [Shape];

const BLEND = { operation: 'add', srcFactor: 'one', dstFactor: 'zero' };
const STENCIL_FACE = { compare: 'always', failOp: 'keep', depthFailOp: 'keep', passOp: 'keep' };

export const LAYOUT_ENTRIES: Shape = [
  {
    binding: undefined,
    visibility: undefined,
    bindingArraySize: 1,
    buffer: { type: 'uniform', hasDynamicOffset: false, minBindingSize: 0 },
    sampler: { type: 'filtering' },
    texture: { sampleType: 'float', viewDimension: '2d', multisampled: false },
    storageTexture: { access: 'write-only', format: undefined, viewDimension: '2d' },
    externalTexture: {},
  },
];

/** All of a pipeline but its layout and shaders. */
export const FIXED_FUNCTIONS: Shape = {
  vertex: {
    buffers: [
      {
        arrayStride: undefined,
        stepMode: 'vertex',
        attributes: [{ format: undefined, offset: undefined, shaderLocation: undefined }],
      },
    ],
  },
  primitive: {
    topology: 'triangle-list',
    stripIndexFormat: undefined,
    frontFace: 'ccw',
    cullMode: 'none',
    unclippedDepth: false,
  },
  depthStencil: {
    format: undefined,
    depthWriteEnabled: undefined,
    depthCompare: undefined,
    stencilFront: STENCIL_FACE,
    stencilBack: STENCIL_FACE,
    stencilReadMask: 0xffffffff,
    stencilWriteMask: 0xffffffff,
    depthBias: 0,
    depthBiasSlopeScale: 0,
    depthBiasClamp: 0,
  },
  multisample: { count: 1, mask: 0xffffffff, alphaToCoverageEnabled: false },
  fragment: { targets: [{ format: undefined, blend: { color: BLEND, alpha: BLEND }, writeMask: 0xf }] },
};

let unreadSequences = 0;

export function descriptorText(value: unknown, shape: Shape): string {
  if (typeof shape !== 'object') return String(value ?? shape);
  if (value === undefined || value === null) return '';
  if (!Array.isArray(shape)) {
    const members = Object.keys(shape).map((name) => descriptorText(Reflect.get(value, name), shape[name]));
    return `{${members.join()}}`;
  }
  // The runtime may have used up any other iterable, so it is taken to equal no other.
  if (!Array.isArray(value)) return `unread ${++unreadSequences}`;
  return `[${value.map((item) => descriptorText(item, shape[0])).join()}]`;
}
