import { plural } from '../../../format/plural.ts';
import { formatDuration } from '../../../format/units.ts';
import { Avoidable, CommandKind, NO_ROW } from '../../../model/kinds.ts';
import { commandName } from '../../graph/links.ts';
import { groupRows, rowsWhere } from '../../math/rows.ts';
import { medianOf } from '../../math/statistics.ts';
import { blame, type Facts, type Fault } from '../rule.ts';
import { LONGEST_ENCODE_US } from '../savings.ts';

const SHORTEST_RUN = 12;
const LEAST_DISPATCHES = 24;
/** More workgroups than this begin to fill a GPU by themselves. */
const FEW_WORKGROUPS = 16;
const SHORT_US = 300;
/** The most of a dispatch's time that is put down to starting it, and not to its work. */
const LONGEST_START_US = 10;

export function mergeableDispatches(facts: Facts): Fault[] {
  const { trace } = facts;
  if (trace.info.dependencies !== 'complete' || trace.info.runtime === 'cpu') return [];
  const { rows, runCount } = independentRuns(facts);
  const typicalUs = medianOf(rows, facts.workUs);
  if (rows.length < LEAST_DISPATCHES || (typicalUs ?? 0) > SHORT_US) return [];
  const [commonest] = groupRows(rows, trace.commands.name, trace.strings.length).sort(
    (a, b) => b.length - a.length,
  );
  const evidence = [
    `${plural(commonest.length, 'is', 'are')} of ${commandName(trace, commonest[0])}, each with at most ${FEW_WORKGROUPS} workgroups.`,
  ];
  if (typicalUs !== null) evidence.push(`One typically runs for ${formatDuration(typicalUs)}.`);
  const blamed = blame(trace, 'commands', rows);
  return [
    {
      title: 'Small dispatches could be one',
      message: `${plural(rows.length, 'small dispatch', 'small dispatches')} of the same kernel follow each other without depending on each other, and could be ${runCount}.`,
      evidence,
      fix: 'Put their data in one buffer and dispatch once, with the workgroup index choosing the item. That also removes the barriers between them.',
      costUs: savingUs(facts, rows, runCount),
      ...blamed,
      source:
        blamed.source ??
        (trace.strings[trace.programs.location[trace.commands.program[commonest[0]]]] || null),
    },
  ];
}

function independentRuns(facts: Facts): { rows: Int32Array; runCount: number } {
  const { kernels } = facts.view;
  const { name, program, groupsX, groupsY, groupsZ } = facts.trace.commands;
  const followsDrain = new Set(facts.drains.map(({ nextKernel }) => nextKernel));
  const isSmall = (row: number): boolean =>
    groupsX[row] > 0 && groupsX[row] * (groupsY[row] || 1) * (groupsZ[row] || 1) <= FEW_WORKGROUPS;
  const rows = new Int32Array(kernels.length);
  let count = 0;
  let runCount = 0;
  for (let start = 0, end = 1; start < kernels.length; start = end++) {
    const first = kernels[start];
    if (!isSmall(first)) continue;
    for (; end < kernels.length; end++) {
      const row = kernels[end];
      const isAlike = name[row] === name[first] && program[row] === program[first] && isSmall(row);
      if (!isAlike || dependsOnWorkSince(facts, row, first) || followsDrain.has(end)) break;
    }
    if (end - start < SHORTEST_RUN) continue;
    rows.set(kernels.subarray(start, end), count);
    count += end - start;
    runCount++;
  }
  return { rows: rows.subarray(0, count), runCount };
}

/** Uploads could all go first. Overwriting one output is a repeat, not a further item, though its edge is avoidable. */
function dependsOnWorkSince(
  { trace: { edges, commands }, graph }: Facts,
  row: number,
  first: number,
): boolean {
  for (let edge = graph.firstEdge[row]; edge < graph.firstEdge[row + 1]; edge++) {
    const source = edges.avoidable[edge] === Avoidable.bufferReuse ? graph.from[edge] : graph.trueFrom[edge];
    if (source !== NO_ROW && source >= first && commands.kind[source] !== CommandKind.upload) return true;
  }
  return false;
}

/** Each dispatch that goes takes with it the gap before it, its start, and the device's wait while it was encoded. */
function savingUs({ trace, idle }: Facts, rows: Int32Array, runCount: number): number | null {
  if (idle === null) return null;
  const startUs = Math.min(LONGEST_START_US, medianOf(rows, trace.commands.durationUs) ?? 0);
  const starved = rowsWhere(rows, (row) => idle.starvedBeforeUs[row] > 0);
  const starvedUs = starved.length * (medianOf(starved, idle.starvedBeforeUs) ?? 0);
  const encodeUs = Math.min(LONGEST_ENCODE_US, starvedUs / rows.length);
  return (rows.length - runCount) * (startUs + encodeUs + (medianOf(rows, idle.idleBeforeUs) ?? 0));
}
