import { float } from '../kernels/bindings.ts';
import { checkFlag, checkNumber } from '../plan/checks.ts';
import { demand, type OperatorDefinition, UNIFORM_SLOT } from '../plan/plan.ts';
import { addElementwise } from './elementwise.ts';

export interface DropoutParameters {
  /** The share of elements to zero. The rest grow to keep the mean. */
  rate: number;
  /** When false, the output equals the input. */
  training: boolean;
}

/** The pcg4d hash of Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020). */
const HASH = `
  fn mix_lanes(before: vec4u) -> vec4u {
    var v = before;
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    return v;
  }
  fn hash(counter: vec4u) -> vec4u {
    let v = mix_lanes(counter * 1664525 + 1013904223);
    return mix_lanes(v ^ (v >> vec4u(16)));
  }`;

/** The mask is a function of the seed and the position alone, so the backward pass makes it again instead of keeping it. */
function dropoutNamed(name: string): OperatorDefinition<DropoutParameters> {
  return {
    name,
    defaults: { rate: 0.5, training: true },
    perCall: ['seed'],
    build(builder, { rate, training }) {
      checkNumber('rate', rate, 0);
      demand(rate < 1, `rate must be below 1, not ${rate}`);
      checkFlag('training', training);
      if (!training) return addElementwise(builder, ['input'], '', 'input_quad(offset)');
      const kept = `hash(vec4u(offset >> 2, seed, 0)) >= vec4u(${Math.floor(rate * 2 ** 32)})`;
      const value = `select(vec4f(), input_quad(offset) * ${float(1 / (1 - rate))}, ${kept})`;
      addElementwise(builder, ['input'], HASH, value, [
        { slot: UNIFORM_SLOT, wgsl: 'var<uniform> seed: vec2u;' },
      ]);
    },
  };
}

export const dropout = dropoutNamed('dropout');
export const dropoutBackward = dropoutNamed('dropoutBackward');
