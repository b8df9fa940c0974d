import { quadsIn, readQuads, writeQuads } from '../kernels/bindings.ts';
import { forEachItem } from '../kernels/dispatch.ts';
import { demand, type OperatorDefinition, type PlanBuilder, type Slot } from '../plan/plan.ts';
import { elementCount } from '../plan/shape.ts';

export interface ConcatParameters {
  /** Negative counts from the end. */
  axis: number;
}

/** Every adapter binds eight storage buffers, and the output takes one. */
const INPUTS_PER_KERNEL = 7;

/** An input as a matrix whose rows land `start` elements into the output's rows. */
interface Part {
  slot: Slot;
  width: number;
  start: number;
}

function addCopies(builder: PlanBuilder, parts: Part[], output: Slot, rows: number): void {
  const outputWidth = elementCount(output.shape) / rows;
  const bindings = parts.map(({ slot, width }, index) => readQuads(`input${index}`, slot, width));
  const items = rows * quadsIn(Math.max(...parts.map(({ width }) => width)));
  const copy = ({ width, start }: Part, index: number): string => `
    ${rows * quadsIn(width) < items ? `if (item < ${rows * quadsIn(width)}) ` : ''}{
      let row = item / ${quadsIn(width)};
      let column = (item - row * ${quadsIn(width)}) * 4;
      store_output(row * ${outputWidth} + ${start} + column, input${index}_quad(row * ${width} + column), ${width} - column);
    }`;
  const lengths = [outputWidth, parts[0].start, ...parts.map(({ width }) => width)];
  forEachItem(builder, items, {
    bindings: [...bindings, writeQuads('output', output, ...lengths)],
    cost: parts.length,
    body: parts.map(copy).join(''),
  });
}

export const concat: OperatorDefinition<ConcatParameters> = {
  name: 'concat',
  defaults: { axis: -1 },
  build(builder, parameters) {
    const { inputs } = builder;
    demand(inputs.length > 0, 'it needs at least one tensor');
    const { shape } = inputs[0];
    const axis = parameters.axis < 0 ? parameters.axis + shape.length : parameters.axis;
    demand(Number.isInteger(axis) && axis >= 0 && axis < shape.length, `there is no axis ${parameters.axis}`);
    const others = shape.toSpliced(axis, 1).join();
    demand(
      inputs.every(
        (input) => input.shape.length === shape.length && input.shape.toSpliced(axis, 1).join() === others,
      ),
      `the shapes may differ only along axis ${axis}`,
    );
    const output = builder.output(
      shape.with(
        axis,
        inputs.reduce((sum, input) => sum + input.shape[axis], 0),
      ),
    );
    const rows = elementCount(shape.slice(0, axis));
    let end = 0;
    const parts = inputs.map((slot): Part => {
      const width = elementCount(slot.shape) / rows;
      end += width;
      return { slot, width, start: end - width };
    });
    for (let first = 0; first < parts.length; first += INPUTS_PER_KERNEL) {
      addCopies(builder, parts.slice(first, first + INPUTS_PER_KERNEL), output, rows);
    }
  },
};
