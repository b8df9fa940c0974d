import { float, readStrided, writeQuads } from '../kernels/bindings.ts';
import { forEachQuad } from '../kernels/dispatch.ts';
import { checkInteger, checkNumber } from '../plan/checks.ts';
import { demand, type OperatorDefinition } from '../plan/plan.ts';
import { elementCount } from '../plan/shape.ts';

/** Each value is divided by `(bias + alpha * sum) ** beta`, summing squares over `radius` channels either way. */
export interface LrnParameters {
  radius: number;
  bias: number;
  alpha: number;
  beta: number;
}

/** The usual exponents need no logarithm. */
const INVERSE_POWERS: Record<number, string> = {
  0.5: 'inverseSqrt(base)',
  0.75: 'inverseSqrt(base * sqrt(base))',
  1: '1 / base',
};

export const lrn: OperatorDefinition<LrnParameters> = {
  name: 'lrn',
  defaults: { radius: 5, bias: 1, alpha: 1, beta: 0.5 },
  build(builder, parameters) {
    const [input] = builder.inputs;
    const { bias, alpha, beta } = parameters;
    demand(input.shape.length > 0, 'the input needs an axis of channels');
    checkInteger('radius', parameters.radius, 0);
    checkNumber('bias', bias, 0);
    checkNumber('alpha', alpha, 0);
    checkNumber('beta', beta);
    const channels = input.shape.at(-1)!;
    const radius = Math.min(parameters.radius, channels);
    forEachQuad(builder, elementCount(input.shape) / channels, channels, {
      bindings: [
        readStrided('input', input, 1, channels),
        writeQuads('output', builder.output(input.shape), channels),
      ],
      cost: 2 + radius,
      body: `
        let own = vec4i(i32(column)) + vec4i(0, 1, 2, 3);
        let end = min(column + ${4 + radius}, ${channels});
        var sum = vec4f();
        for (var channel = max(column, ${radius}) - ${radius}; channel < end; channel++) {
          let value = input_at(row * ${channels} + channel);
          sum += select(vec4f(), vec4f(value * value), abs(own - i32(channel)) <= vec4i(${radius}));
        }
        let base = ${float(bias)} + ${float(alpha)} * sum;
        store_output(offset, input_quad(offset) * ${INVERSE_POWERS[beta] ?? `pow(base, vec4f(${float(-beta)}))`}, room);`,
    });
  },
};
