import { EdgeReason, NO_ROW } from '../../model/kinds.ts';
import type { Queue } from './queue.ts';
import { countBefore, Role } from './rows.ts';
import { gpuOf, isHostTracer } from './tensorflow-rows.ts';

/** An operator without a kernel passes on what it depends on, up to this many commands. */
const MOST_PASSED_ON = 32;

/** One run of a graph node. */
interface Operator {
  row: number;
  commands: number[];
}

/**
 * TensorFlow 1 names the inputs of each operator on the host, and the node of each kernel. That gives each
 * kernel its launch, and edges that lead through the operators that ran none, such as Identity and Reshape.
 * `spanOf` has the span of each held row that became one.
 */
export function linkTensorflowGraph(queue: Queue, spanOf: Int32Array): void {
  const { gathered, work } = queue;
  const { held, args, lanes } = gathered;
  const nodeOf = (name: unknown): string => (typeof name === 'string' ? name.replace(/^\^|:.*/gs, '') : '');
  const isOperatorRow = lanes.all.map((lane) => gpuOf(lane) === undefined && !isHostTracer(lane));

  const operators = held
    .all()
    .filter((row) => held.role[row] === Role.tensorflowOp && isOperatorRow[held.lane[row]])
    .sort((a, b) => held.startUs[a] - held.startUs[b])
    .map((row): Operator => ({ row, commands: [] }));
  const runsByNode = new Map<string, Operator[]>();
  for (const operator of operators) {
    const node = nodeOf(args[operator.row].name);
    if (!runsByNode.get(node)?.push(operator)) runsByNode.set(node, [operator]);
  }

  for (const [command, row] of work.entries()) {
    const runs = held.role[row] === Role.tensorflowOp ? runsByNode.get(nodeOf(args[row].name)) : undefined;
    if (runs === undefined) continue;
    const operator =
      runs[Math.max(0, countBefore(runs, (run) => held.startUs[run.row] <= held.startUs[row]) - 1)];
    operator.commands.push(command);
    const span = spanOf[operator.row];
    if (span !== NO_ROW) {
      queue.launches[command] = gathered.addLaunch(
        NaN,
        span,
        lanes.all[held.lane[operator.row]],
        held.startUs[operator.row],
      );
    }
  }

  const producersByNode = new Map<string, number[]>();
  for (const { row, commands } of operators) {
    const sources = new Set<number>();
    for (const [key, input] of Object.entries(args[row])) {
      if (!/^input\d+$/.test(key)) continue;
      const reason =
        typeof input === 'string' && input.startsWith('^') ? EdgeReason.explicit : EdgeReason.readAfterWrite;
      const node = nodeOf(input);
      // An input from another device has a suffix such as "/_12", and the transfer has no operator.
      for (const source of producersByNode.get(node) ??
        producersByNode.get(node.replace(/\/_\d+$/, '')) ??
        []) {
        sources.add(source);
        if (commands.length > 0) queue.addEdge(source, commands[0], reason);
      }
    }
    producersByNode.set(
      nodeOf(args[row].name),
      commands.length > 0 ? commands.slice(-1) : [...sources].slice(-MOST_PASSED_ON),
    );
  }
}
