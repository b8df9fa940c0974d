import { plural } from '../../../format/plural.ts';
import { formatCount, formatDuration } from '../../../format/units.ts';
import { Avoidable, CommandKind } from '../../../model/kinds.ts';
import { commandName } from '../../graph/links.ts';
import { groupRows, rowsOfKind, rowsWhere } from '../../math/rows.ts';
import { medianOf } from '../../math/statistics.ts';
import { blame, type Facts, type Fault, shaderSourceOf } from '../rule.ts';
import { withoutRecordingUs } from '../savings.ts';

const SHORTEST_RUN = 12;
const LEAST_DISPATCHES = 24;
/** More workgroups than this begin to fill a GPU by themselves. */
const FEW_WORKGROUPS = 16;
const SHORT_US = 300;
/** The most of a dispatch's time that is put down to starting it, and not to its work. */
const LONGEST_START_US = 10;
/** A host that takes longer than this over one dispatch is doing something besides encoding it. */
const LONGEST_ENCODE_US = 20;
/** An item may go through a few kernels, its stages, before the next item starts. */
const MOST_STAGES = 4;
const ALL_STAGES = 2 ** MOST_STAGES - 1;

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
    `${commandName(trace, commonest[0])} makes ${formatCount(commonest.length)} of them, each of at most ${FEW_WORKGROUPS} workgroups.`,
  ];
  if (typicalUs !== null) evidence.push(`One typically runs for ${formatDuration(typicalUs)}.`);
  const blamed = blame(trace, 'commands', rows);
  return [
    {
      title: 'Small dispatches could be one',
      message: `${plural(rows.length, 'small dispatch', 'small dispatches')} repeat a kernel without depending on each other, and could be ${formatCount(runCount)}.`,
      evidence,
      fix: `Put their data in one buffer and dispatch once, with the workgroup index choosing the item.${facts.analysis.barriers.issued ? ' That also removes the barriers between them.' : ''}`,
      costUs: savingUs(facts, rows, runCount),
      ...blamed,
      source: blamed.source ?? shaderSourceOf(trace, commonest[0]),
    },
  ];
}

/** The dispatches that could merge, and how many they would become. */
function independentRuns(facts: Facts): { rows: Int32Array; runCount: number } {
  const { count: commandCount } = facts.trace.commands;
  // By row: its stage as a bit, and that with the stages that it depends on.
  const stages = new Uint8Array(commandCount);
  const stagesBehind = new Uint8Array(commandCount);
  const isMergeable = new Uint8Array(commandCount);
  let runCount = 0;
  const markRuns = (independent: Int32Array): void => {
    for (let stage = 1; stage <= ALL_STAGES; stage *= 2) {
      const run = rowsWhere(independent, (row) => stages[row] === stage);
      if (run.length < SHORTEST_RUN) continue;
      for (const row of run) isMergeable[row] = 1;
      runCount++;
    }
  };
  for (const stretch of stretchesOfSmallKernels(facts, stages)) {
    let start = 0;
    for (let end = 0; end < stretch.length; end++) {
      const row = stretch[end];
      stagesBehind[row] = stagesBefore(facts, row, stretch[start], stagesBehind);
      if (stagesBehind[row] & stages[row]) {
        if (end - start >= SHORTEST_RUN) markRuns(stretch.subarray(start, end));
        start = end;
        stagesBehind[row] = 0;
      }
      stagesBehind[row] |= stages[row];
    }
    markRuns(stretch.subarray(start));
  }
  return { rows: rowsOfKind(facts.view.kernels, isMergeable, 1), runCount };
}

/** Long stretches of small dispatches, of a few kernels and with no drain among them. Fills in `stages`. */
function stretchesOfSmallKernels({ trace, view, drains }: Facts, stages: Uint8Array): Int32Array[] {
  const { kernels } = view;
  const { name, program, groupsX, groupsY, groupsZ } = trace.commands;
  const followsDrain = new Uint8Array(trace.commands.count);
  for (const { nextWork } of drains) followsDrain[view.work[nextWork]] = 1;
  const firstOfStage = new Int32Array(MOST_STAGES);
  const stretches: Int32Array[] = [];
  for (let start = 0, end = 0; start < kernels.length; start = end = Math.max(end, start + 1)) {
    for (let stageCount = 0; end < kernels.length && (end === start || !followsDrain[kernels[end]]); end++) {
      const row = kernels[end];
      const workgroups = groupsX[row] * (groupsY[row] || 1) * (groupsZ[row] || 1);
      let stage = 0;
      for (; stage < stageCount; stage++)
        if (name[firstOfStage[stage]] === name[row] && program[firstOfStage[stage]] === program[row]) break;
      if (workgroups === 0 || workgroups > FEW_WORKGROUPS || stage === MOST_STAGES) break;
      if (stage === stageCount) firstOfStage[stageCount++] = row;
      stages[row] = 1 << stage;
    }
    if (end - start >= SHORTEST_RUN) stretches.push(kernels.subarray(start, end));
  }
  return stretches;
}

/**
 * The stages, from row `first` on, that a kernel depends on. Uploads could all go first, and any other transfer
 * may pass on any stage's result. Overwriting one output is a repeat, not a further item, though its edge is avoidable.
 */
function stagesBefore(
  { trace: { edges, commands }, graph }: Facts,
  row: number,
  first: number,
  stagesBehind: Uint8Array,
): number {
  let stages = 0;
  for (let edge = graph.firstEdge[row]; edge < graph.firstEdge[row + 1]; edge++) {
    const source = edges.avoidable[edge] === Avoidable.bufferReuse ? graph.from[edge] : graph.trueFrom[edge];
    if (source < first || commands.kind[source] === CommandKind.upload) continue;
    stages |= commands.kind[source] === CommandKind.kernel ? stagesBehind[source] : ALL_STAGES;
  }
  return stages;
}

/** Each dispatch that goes takes with it the gap before it, its start, and the device's wait while it was encoded. */
function savingUs(facts: Facts, rows: Int32Array, runCount: number): number | null {
  const { trace, idle } = facts;
  if (idle === null) return null;
  const startUs = Math.min(LONGEST_START_US, medianOf(rows, trace.commands.durationUs) ?? 0);
  const starved = rowsWhere(rows, (row) => idle.starvedBeforeUs[row] > 0);
  const starvedUs = starved.length * (medianOf(starved, idle.starvedBeforeUs) ?? 0);
  const encodingUs = withoutRecordingUs(facts, starvedUs, { commands: rows.length, submits: starved.length });
  const encodeUs = Math.min(LONGEST_ENCODE_US, encodingUs / rows.length);
  return (rows.length - runCount) * (startUs + encodeUs + (medianOf(rows, idle.idleBeforeUs) ?? 0));
}
