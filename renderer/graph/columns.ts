import type { Excerpt } from './excerpt.ts';

/** Further commands that could stand in a column go to the next, which keeps the picture low. */
const MOST_IN_COLUMN = 16;

export interface Columns {
  /** By place in the excerpt. */
  columnOf: number[];
  columnCount: number;
  /** Each stands left of its column. */
  barriers: { column: number; count: number }[];
}

/** A command goes right of all that it waits for, and of every command before its barrier. */
export function columnsOf({ commands }: Excerpt): Columns {
  const columnOf: number[] = [];
  const sizes: number[] = [];
  const barriers: Columns['barriers'] = [];
  for (const { barriers: count, inputs } of commands) {
    if (count > 0) barriers.push({ column: sizes.length, count });
    const bandStart = barriers.at(-1)?.column ?? 0;
    let column = inputs.reduce((least, { from }) => Math.max(least, columnOf[from] + 1), bandStart);
    while (sizes[column] === MOST_IN_COLUMN) column++;
    sizes[column] = (sizes[column] ?? 0) + 1;
    columnOf.push(column);
  }

  // One that waits for nothing, such as an upload of weights, moves up to its first user, as far as its band goes.
  const firstUse = commands.map(() => Infinity);
  for (const [at, { inputs }] of commands.entries()) {
    for (const { from } of inputs) firstUse[from] = Math.min(firstUse[from], columnOf[at]);
  }
  for (const [at, { inputs }] of commands.entries()) {
    if (inputs.length > 0 || firstUse[at] === Infinity) continue;
    const bandEnd = barriers.find(({ column }) => column > columnOf[at])?.column ?? Infinity;
    let column = Math.min(firstUse[at], bandEnd) - 1;
    sizes[columnOf[at]]--;
    while (sizes[column] === MOST_IN_COLUMN) column--;
    sizes[column]++;
    columnOf[at] = column;
  }
  return { columnOf, columnCount: sizes.length, barriers };
}
