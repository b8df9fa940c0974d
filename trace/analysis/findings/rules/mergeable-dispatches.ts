import { plural } from '../../../format/plural.ts';
import { formatCount, formatDuration } from '../../../format/units.ts';
import { Avoidable, CommandKind } from '../../../model/kinds.ts';
import { commandName } from '../../graph/links.ts';
import { groupRows, rowsWhere } from '../../math/rows.ts';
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
    `${plural(commonest.length, 'is', 'are')} of ${commandName(trace, commonest[0])}, each with at most ${FEW_WORKGROUPS} workgroups.`,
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
  const { trace, view } = facts;
  const { kernels } = view;
  const { name, program, groupsX, groupsY, groupsZ } = trace.commands;
  const followsDrain = new Uint8Array(trace.commands.count);
  for (const { nextWork } of facts.drains) followsDrain[view.work[nextWork]] = 1;
  // By row, within the present stretch: its stage as a bit, and that with the stages that it depends on.
  const ownStage = new Uint8Array(trace.commands.count);
  const stagesBehind = new Uint8Array(trace.commands.count);
  const stageRows = new Int32Array(MOST_STAGES);
  const rows = new Int32Array(kernels.length);
  let count = 0;
  let runCount = 0;
  for (let start = 0, end = 0; start < kernels.length; start = end = Math.max(end, start + 1)) {
    let stageCount = 0;
    for (; end < kernels.length && (end === start || followsDrain[kernels[end]] === 0); end++) {
      const row = kernels[end];
      const workgroups = groupsX[row] * (groupsY[row] || 1) * (groupsZ[row] || 1);
      let stage = 0;
      while (
        stage < stageCount &&
        (name[stageRows[stage]] !== name[row] || program[stageRows[stage]] !== program[row])
      )
        stage++;
      if (workgroups === 0 || workgroups > FEW_WORKGROUPS || stage === MOST_STAGES) break;
      const behind = stagesBefore(facts, row, kernels[start], stagesBehind);
      if (behind & (1 << stage)) break;
      if (stage === stageCount) stageRows[stageCount++] = row;
      ownStage[row] = 1 << stage;
      stagesBehind[row] = behind | ownStage[row];
    }
    for (let stage = 0; end - start >= SHORTEST_RUN && stage < stageCount; stage++) {
      const run = rowsWhere(kernels.subarray(start, end), (row) => ownStage[row] === 1 << stage);
      if (run.length < SHORTEST_RUN) continue;
      rows.set(run, count);
      count += run.length;
      runCount++;
    }
  }
  return { rows: rows.subarray(0, count).sort(), runCount };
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
