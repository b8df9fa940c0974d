import { plural } from '../../../format/plural.ts';
import { formatDuration } from '../../../format/units.ts';
import { CommandKind, NO_ROW, SyncKind } from '../../../model/kinds.ts';
import { medianOf, quantile } from '../../math/statistics.ts';
import { blame, type Facts, type Fault } from '../rule.ts';
import { LONGEST_ENCODE_US, totalUs } from '../savings.ts';

const LEAST_SUBMITS = 24;
const FEW_COMMANDS = 2;
/** Beside more device work than this, a submit's own cost is lost. */
const LITTLE_WORK_US = 500;
/** Submits further apart are paced by something else, such as frames. */
const CLOSE_US = 4000;

export function tinySubmits(facts: Facts): Fault[] {
  const { trace, idle } = facts;
  const { spans, workUs, savedUs, idleUs } = submitsThatCouldJoinTheLast(facts);
  if (spans.length < LEAST_SUBMITS) return [];
  const typicalWorkUs = idle === null ? null : quantile(workUs, 0.5);
  if ((typicalWorkUs ?? 0) > LITTLE_WORK_US) return [];
  const evidence = [
    `A submit typically took the host ${formatDuration(medianOf(spans, trace.spans.durationUs))}.`,
  ];
  if (idle !== null) {
    evidence.push(
      `It carried ${formatDuration(typicalWorkUs)} of device work, and the device idled ${formatDuration(idleUs)} between them in all.`,
    );
  }

  return [
    {
      title: 'Many tiny submits',
      message: `${plural(spans.length, 'submit')} carried one or two commands each, and could have joined the submit before.`,
      evidence,
      fix:
        trace.info.barriers === 'engine'
          ? 'Enqueue more commands before each flush() or await, since the engine submits then.'
          : 'Record the commands into one encoder and submit once. Give each dispatch its own uniforms, at an offset, if they differ.',
      costUs: totalUs(facts, savedUs),
      ...blame(trace, 'spans', spans),
    },
  ];
}

function submitsThatCouldJoinTheLast(facts: Facts): {
  spans: Int32Array;
  workUs: Float64Array;
  savedUs: Float64Array;
  idleUs: number;
} {
  const { trace, view, idle } = facts;
  const { syncs, commands } = trace;
  const spans: number[] = [];
  const workUs: number[] = [];
  const savedUs: number[] = [];
  let idleUs = 0;
  let nextRow = 0;
  let previousUs = NaN;
  for (let sync = 0; sync < syncs.count; sync++) {
    const span = syncs.span[sync];
    const last = syncs.after[sync];
    // The host wanted the work before a wait done by then.
    if (syncs.kind[sync] === SyncKind.wait) previousUs = NaN;
    if (syncs.kind[sync] !== SyncKind.flush || span === NO_ROW || last < nextRow) continue;
    let count = 0;
    let busyUs = 0;
    let gapsUs = 0;
    let hasReadback = false;
    for (; nextRow <= last; nextRow++) {
      if (commands.kind[nextRow] !== CommandKind.upload) count++;
      hasReadback ||= commands.kind[nextRow] === CommandKind.readback;
      busyUs += facts.workUs[nextRow] || 0;
      gapsUs += idle?.idleBeforeUs[nextRow] ?? 0;
    }
    const submitUs = trace.spans.durationUs[span];
    const sinceUs = trace.spans.startUs[span] - previousUs;
    previousUs = trace.spans.startUs[span] + submitUs;
    if (
      !(sinceUs < CLOSE_US) ||
      count === 0 ||
      count > FEW_COMMANDS ||
      hasReadback ||
      view.includes[last] === 0
    )
      continue;
    spans.push(span);
    workUs.push(busyUs);
    // The call goes, and so does the time that the device waited for an encoder to be made and finished.
    savedUs.push((submitUs || 0) + Math.min(LONGEST_ENCODE_US, Math.max(0, sinceUs - busyUs)));
    idleUs += gapsUs;
  }
  return {
    spans: Int32Array.from(spans),
    workUs: Float64Array.from(workUs),
    savedUs: Float64Array.from(savedUs),
    idleUs,
  };
}
