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
  /** Any binding declared writable, a copy's destination, a clear or an attachment. */
  write: 128,
} as const;

export interface BarrierState {
  /** `Use.write` once written, and the ways it was read since. Starts as `FRESH` or `HOST_WRITTEN`. */
  barrierState: number;
}

/** The runtime clears a new resource on its first use, which counts as a write. */
export const FRESH = Use.write;
/** Filled through a mapping of its own memory, so the device has nothing to wait for. */
export const HOST_WRITTEN = 0;

/**
 * Call once for each resource of a command, in queue order and without stopping at the first `true`.
 * The command has a barrier before it if any call says so.
 */
export type BarrierRule = (resource: BarrierState, use: number) => boolean;

function vulkanRule(resource: BarrierState, use: number): boolean {
  const state = resource.barrierState;
  if (use & Use.write) {
    resource.barrierState = Use.write;
    return state !== HOST_WRITTEN;
  }
  // Fragment work already waits for vertex work.
  const settled = state & Use.vertexStageRead ? state | Use.fragmentStageRead : state;
  resource.barrierState = state | use;
  return (state & Use.write) !== 0 && (use & ~settled) !== 0;
}

const SHADER_READS = Use.computeRead | Use.vertexStageRead | Use.fragmentStageRead;

/** A resource is in one state at a time, so going back to an earlier way of reading is a transition too. */
function d3d12Rule(resource: BarrierState, use: number): boolean {
  const state = resource.barrierState;
  const wanted = use & SHADER_READS ? use | SHADER_READS : use;
  if ((use & Use.write) === 0 && (wanted & ~state) === 0) return false;
  resource.barrierState = use & Use.write ? Use.write : wanted;
  return state !== HOST_WRITTEN;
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
