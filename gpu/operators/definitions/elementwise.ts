import { ACTIVATION_DEFAULTS, type ActivationParameters, declareActivation } from '../kernels/activation.ts';
import { type Binding, readQuads, writeQuads } from '../kernels/bindings.ts';
import { forEachQuad } from '../kernels/dispatch.ts';
import { checkShape } from '../plan/checks.ts';
import type { OperatorDefinition, PlanBuilder } from '../plan/plan.ts';
import { elementCount } from '../plan/shape.ts';

/** Adds a kernel that stores `value`, an expression of `offset`, for each quad of the inputs of these names. */
export function addElementwise(
  builder: PlanBuilder,
  names: string[],
  declarations: string,
  value: string,
  extra: Binding[] = [],
): void {
  const { shape } = builder.inputs[0];
  const count = elementCount(shape);
  const inputs = names.map((name, index) => readQuads(name, builder.inputs[index], count));
  forEachQuad(builder, 1, count, {
    bindings: [...inputs, ...extra, writeQuads('output', builder.output(shape), count)],
    declarations,
    body: `store_output(offset, ${value}, room);`,
  });
}

export const activation: OperatorDefinition<ActivationParameters> = {
  name: 'activation',
  defaults: ACTIVATION_DEFAULTS,
  build: (builder, parameters) =>
    addElementwise(builder, ['input'], declareActivation(parameters), 'activate(input_quad(offset))'),
};

export const add: OperatorDefinition<ActivationParameters> = {
  name: 'add',
  defaults: ACTIVATION_DEFAULTS,
  build(builder, parameters) {
    const [left, right] = builder.inputs;
    checkShape('the right side', right, left.shape);
    addElementwise(
      builder,
      ['left', 'right'],
      declareActivation(parameters),
      'activate(left_quad(offset) + right_quad(offset))',
    );
  },
};
