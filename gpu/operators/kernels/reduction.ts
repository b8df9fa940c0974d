import type { PlanBuilder, Slot } from '../plan/plan.ts';
import { ceilDiv, elementCount } from '../plan/shape.ts';
import { type Binding, quadsIn, readArray, readQuads, writeArray } from './bindings.ts';
import { forEachQuad } from './dispatch.ts';

/** Folds the rows of each of `batches` matrices into one, a quad of columns at a time. */
export interface Reduction {
  stage: string;
  input: Slot;
  batches: number;
  /** Declares `State`, `start(value, row) -> State` and `merge(earlier, later) -> State`. */
  fold: string;
  stateBytes: number;
  /** Statements that store `state`, given `offset` and `room` in a matrix of one row for each batch. */
  finish: string;
  results: Binding[];
}

/** Longer runs than this lose precision in f32, and leave a GPU waiting on a few invocations. */
const LONGEST_RUN = { gpu: 64, software: 512 };

/** Long columns fold in runs, whose states fold in turn. No atomics, so the result is the same on every run. */
export function addReduction(builder: PlanBuilder, reduction: Reduction): void {
  const { input, batches, fold, stateBytes, stage } = reduction;
  const columns = input.shape.at(-1)!;
  const quads = quadsIn(columns);
  const longestRun = LONGEST_RUN[builder.target.tuning];
  let rows = elementCount(input.shape) / batches / columns;
  let source = readQuads('input', input, columns);
  let stateAt = (row: string): string =>
    `start(input_quad((batch * ${rows} + ${row}) * ${columns} + column), ${row})`;

  for (;;) {
    const runs = ceilDiv(rows, longestRun);
    const runLength = ceilDiv(rows, runs);
    const foldRun = `
      let batch = row / ${runs};
      let first = (row - batch * ${runs}) * ${runLength};
      let end = min(first + ${runLength}, ${rows});
      var state = ${stateAt('first')};
      for (var next = first + 1; next < end; next++) {
        state = merge(state, ${stateAt('next')});
      }`;
    if (runs === 1) {
      const bindings = [source, ...reduction.results];
      forEachQuad(builder, batches, columns, {
        stage,
        bindings,
        declarations: fold,
        cost: runLength,
        body: foldRun + reduction.finish,
      });
      return;
    }
    const states = builder.scratch([batches, runs, quads, stateBytes / 4]);
    forEachQuad(builder, batches * runs, columns, {
      stage: 'fold',
      bindings: [source, writeArray('folded', states, 'State', stateBytes)],
      declarations: fold,
      cost: runLength,
      body: `${foldRun}\nfolded[item] = state;`,
    });
    rows = runs;
    source = readArray('states', states, 'State', stateBytes);
    stateAt = (row) => `states[(batch * ${runs} + ${row}) * ${quads} + column / 4]`;
  }
}
