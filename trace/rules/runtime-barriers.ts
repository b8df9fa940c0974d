// WebGPU does not report its barriers, so they are modelled on what Dawn does on each backend. It keeps
// one state for a whole resource, across passes and submits, and goes by declared access. A barrier settles
// only the resources of the command that it precedes.
import type { AdapterInfo } from '../model/notes.ts';

/** The ways in which a command uses a resource. Combine them with `|` when it uses one in several. */
export const Use = {
  /** Uniform, read-only storage or sampled, in a compute shader. */
  computeRead: 1,
  vertexStageRead: 2,
  fragmentStageRead: 4,
  copySource: 8,
  indirect: 16,
  vertexInput: 32,
  indexInput: 64,
  /** Any write. By itself, that of a binding declared writable. */
  write: 128,
  /** Beside a shader's read: the binding is a uniform buffer. */
  uniform: 256,
  /** Beside `write`: the destination of a copy, clear, upload or query resolve. */
  copyTarget: 512,
  /** Beside `write`: a render pass's attachment. */
  attachment: 1024,
} as const;

export interface BarrierState {
  /** Bits of `Use`, as the backend's rule last left them. Starts as `FRESH` or `HOST_WRITTEN`. */
  barrierState: number;
  /** The submit in which `barrierState` last changed. Only the rules set it. */
  barrierSubmit?: number;
  readonly isTexture?: boolean;
  /** A buffer with `MAP_READ` or `MAP_WRITE`. */
  readonly isMappable?: boolean;
}

/** The runtime clears a new resource on its first use, which counts as a write. */
export const FRESH = Use.write | Use.copyTarget;
/** Filled through a mapping of its own memory, so the device has nothing to wait for. */
export const HOST_WRITTEN = 0;

/**
 * Call once for each resource of a command, in queue order and without stopping at the first `true`.
 * The command has a barrier before it if any call says so. `submit` counts the queue's submits so far.
 */
export type BarrierRule = (resource: BarrierState, use: number, submit?: number) => boolean;

const SHADER_READS = Use.computeRead | Use.vertexStageRead | Use.fragmentStageRead;

function vulkanRule(resource: BarrierState, use: number): boolean {
  const state = resource.barrierState;
  if (use & Use.write) {
    resource.barrierState = Use.write;
    return state !== HOST_WRITTEN || resource.isTexture === true;
  }
  const reads = use & ~Use.uniform;
  if (resource.isTexture) {
    // An image has one layout at a time, for shaders or for copies.
    const keepsLayout = state === reads || ((state | reads) & ~SHADER_READS) === 0;
    resource.barrierState = keepsLayout ? state | reads : reads;
    return resource.barrierState !== state;
  }
  // Fragment work already waits for vertex work.
  const settled = state & Use.vertexStageRead ? state | Use.fragmentStageRead : state;
  resource.barrierState = state | reads;
  return (state & Use.write) !== 0 && (reads & ~settled) !== 0;
}

/** A resource is in one state at a time, so going back to an earlier way of reading is a transition too. */
function d3d12Rule(resource: BarrierState, use: number, submit = 0): boolean {
  // Upload and readback heaps have one fixed state.
  if (resource.isMappable) return false;
  const { barrierState: state, barrierSubmit = submit } = resource;
  const wanted = d3d12StateFor(use);
  if (wanted === Use.write && state === Use.write) return true;
  resource.barrierSubmit = barrierSubmit;
  if (wanted & Use.write ? wanted === state : (wanted & ~state) === 0) return false;
  resource.barrierState = wanted;
  resource.barrierSubmit = submit;
  // A buffer decays to the common state after each submit, and leaves that state without a barrier.
  return state !== HOST_WRITTEN && (resource.isTexture === true || barrierSubmit === submit);
}

/** Uses that share a state get the same bits. Uniforms share theirs with vertex input, not with storage. */
function d3d12StateFor(use: number): number {
  if (use & Use.write) return use & (Use.write | Use.copyTarget | Use.attachment);
  if (use & Use.uniform) return (use & ~(Use.uniform | SHADER_READS)) | Use.vertexInput;
  return use & SHADER_READS ? use | SHADER_READS : use;
}

/** Metal runs a pass's dispatches one after another and tracks hazards itself. */
function metalRule(): boolean {
  return false;
}

/** Null for a backend whose barriers are unknown. The null backend stands in for Vulkan in benchmarks. */
export function runtimeBarrierRule(backend: AdapterInfo['backend']): BarrierRule | null {
  if (backend === 'vulkan' || backend === 'null') return vulkanRule;
  if (backend === 'd3d12') return d3d12Rule;
  return backend === 'metal' ? metalRule : null;
}
