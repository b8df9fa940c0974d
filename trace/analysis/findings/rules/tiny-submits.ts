import { plural } from '../../../format/plural.ts';
import { formatDuration } from '../../../format/units.ts';
import { CommandKind, NO_ROW, SyncKind } from '../../../model/kinds.ts';
import { medianOf, quantile } from '../../math/statistics.ts';
import { isLibraryTrifle } from '../library-trifle.ts';
import { blame, type Facts, type Fault, PACED_US } from '../rule.ts';
import { totalUs, withoutRecordingUs } from '../savings.ts';

const LEAST_SUBMITS = 24;
/** Two or three submits a frame are its stages. */
const LEAST_IN_A_ROW = 3;
const FEW_COMMANDS = 2;
/** Beside more device work than this, a submit's own cost is lost. */
const LITTLE_WORK_US = 500;
/** Making and finishing an encoder and its pass, which no recording times. */
const ENCODER_US = 4;

interface Submit {
  /** Its row in `trace.spans`. */
  span: number;
  workUs: number;
  /** The device's idle time before and among its commands. */
  idleUs: number;
}

export function tinySubmits(facts: Facts): Fault[] {
  const { trace, idle } = facts;
  const submits = burstsOfTinySubmits(facts).flat();
  if (submits.length < LEAST_SUBMITS) return [];
  const valuesOf = (read: (submit: Submit) => number): Float64Array => Float64Array.from(submits, read);
  const typicalWorkUs =
    idle &&
    quantile(
      valuesOf(({ workUs }) => workUs),
      0.5,
    );
  if ((typicalWorkUs ?? 0) > LITTLE_WORK_US) return [];

  const spans = Int32Array.from(submits, ({ span }) => span);
  const hostUs = totalUs(
    facts,
    valuesOf(
      ({ span }) => withoutRecordingUs(facts, trace.spans.durationUs[span] || 0, { submits: 1 }) + ENCODER_US,
    ),
  );
  const blamed = blame(trace, 'spans', spans);
  if (isLibraryTrifle(facts, blamed.source, hostUs)) return [];
  const idleUs =
    idle &&
    totalUs(
      facts,
      valuesOf((submit) => submit.idleUs),
    );
  const evidence = [
    `A submit typically took the host ${formatDuration(medianOf(spans, trace.spans.durationUs))}.`,
  ];
  if (idleUs !== null) {
    evidence.push(
      `It carried ${formatDuration(typicalWorkUs)} of device work, for which the device idled ${formatDuration(idleUs / submits.length)}.`,
    );
  }
  return [
    {
      title: 'Many tiny submits',
      message: `${plural(submits.length, 'submit')} carried one or two commands each, and could have joined the submit before.`,
      evidence,
      fix: fixFor(facts),
      // While the device is busy anyway, the host's calls cost the run nothing.
      costUs: Math.min(hostUs, idleUs ?? hostUs),
      ...blamed,
    },
  ];
}

function fixFor({ trace: { info } }: Facts): string {
  if (info.runtime === 'opencl') return 'Enqueue more commands before each clFlush.';
  return info.barriers === 'engine'
    ? 'Enqueue more commands before each flush() or await, since the engine submits then.'
    : 'Record the commands into one encoder and submit once. Every writeBuffer then comes before them all, so give each dispatch its own uniforms, at an offset.';
}

/** Runs of submits that could each have joined the one before. */
function burstsOfTinySubmits({ trace, view, idle, workUs }: Facts): Submit[][] {
  const { syncs, commands, spans } = trace;
  const bursts: Submit[][] = [[]];
  let nextRow = 0;
  let previousUs = NaN;
  for (let sync = 0; sync < syncs.count; sync++) {
    const span = syncs.span[sync];
    const last = syncs.after[sync];
    // The host wanted the work before a wait done by then.
    if (syncs.kind[sync] === SyncKind.wait) previousUs = NaN;
    if (syncs.kind[sync] !== SyncKind.flush || span === NO_ROW || last < nextRow) continue;
    const submit = { span, workUs: 0, idleUs: 0 };
    let count = 0;
    let hasReadback = false;
    for (; nextRow <= last && count <= FEW_COMMANDS; nextRow++) {
      if (commands.kind[nextRow] !== CommandKind.upload) count++;
      hasReadback ||= commands.kind[nextRow] === CommandKind.readback;
      submit.workUs += workUs[nextRow] || 0;
      submit.idleUs += idle?.idleBeforeUs[nextRow] ?? 0;
    }
    nextRow = last + 1;
    const followsClosely = spans.startUs[span] - previousUs < PACED_US;
    previousUs = spans.startUs[span] + spans.durationUs[span];
    const isTiny = count > 0 && count <= FEW_COMMANDS && !hasReadback;
    const burst = bursts[bursts.length - 1];
    if (isTiny && followsClosely && view.includes[last] === 1) burst.push(submit);
    else if (burst.length > 0) bursts.push([]);
  }
  return bursts.filter((burst) => burst.length >= LEAST_IN_A_ROW);
}
