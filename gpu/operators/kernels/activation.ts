import { checkChoice, checkNumber } from '../plan/checks.ts';
import { float } from './bindings.ts';

// WGSL leaves overflow undefined, so no result rests on one: arguments of exp stay at or below zero.
const SIGMOID = `fn sigmoid(x: vec4f) -> vec4f {
  let small = exp(-abs(x));
  return select(small, vec4f(1), x >= vec4f()) / (1 + small);
}`;

/** Each is the body of a function of the quad `x`. */
const BODIES = {
  linear: 'return x;',
  relu: 'return max(x, vec4f());',
  relu6: 'return clamp(x, vec4f(), vec4f(6));',
  leakyRelu: 'return select(ALPHA * x, x, x > vec4f());',
  elu: 'return select(exp(min(x, vec4f())) - 1, x, x > vec4f());',
  sigmoid: 'return sigmoid(x);',
  silu: 'return x * sigmoid(x);',
  gelu: `let near = clamp(x, vec4f(-20), vec4f(20));
    return x * sigmoid(near * (1.5957691216 + 0.0713548163 * near * near));`,
  softsign: 'return x / (1 + abs(x));',
  // The series keep the relative precision that the closed forms lose near zero.
  tanh: `let small = exp(-2 * abs(x));
    let square = x * x;
    let series = x + x * square * (square * 0.13333333 - 0.33333333);
    return select(sign(x) * (1 - small) / (1 + small), series, abs(x) < vec4f(0.1));`,
  softplus: `let small = exp(-abs(x));
    let series = small * (1 + small * (small * 0.33333333 - 0.5));
    return max(x, vec4f()) + select(log(1 + small), series, small < vec4f(0.02));`,
};

export type Activation = keyof typeof BODIES;

export interface ActivationParameters {
  activation: Activation;
  /** The slope of `leakyRelu` below zero. */
  alpha: number;
}

export const ACTIVATION_DEFAULTS: ActivationParameters = { activation: 'linear', alpha: 0.2 };

/** Declares `activate(quad) -> vec4f`. */
export function declareActivation({ activation, alpha }: ActivationParameters): string {
  checkChoice('the activation', activation, Object.keys(BODIES));
  checkNumber('alpha', alpha);
  const body = BODIES[activation];
  return `${body.includes('sigmoid') ? SIGMOID : ''}
    fn activate(x: vec4f) -> vec4f {
      ${body.replace('ALPHA', float(alpha))}
    }`;
}
