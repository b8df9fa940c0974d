import { countUpTo } from '../analysis/math/rows.ts';
import { NO_ROW, SpanKind } from '../model/kinds.ts';
import type { Table } from '../model/schema.ts';
import type { Trace } from '../model/trace.ts';

/** A flow's end this near to a span counts as inside it, since times are written to the nanosecond. */
export const SLACK_US = 0.0005;

/** By flow, the span at each of its ends, or NO_ROW. */
export interface FlowSpans {
  from: Int32Array;
  to: Int32Array;
}

interface FlowEnd {
  timeUs: number;
  meansNext: boolean;
  /** The column that takes its span, and its row there. */
  column: Int32Array;
  flow: number;
}

/** One track's flow ends in time order, and the spans that some of them may mean. */
interface TrackEnds {
  ends: FlowEnd[];
  timesUs: number[];
  enclosing: number[];
  /** By end, the first span to begin between it and the following end. */
  next: Int32Array;
}

const latest = new WeakMap<Table<'flows'>, FlowSpans & { spanCount: number }>();

/** Takes a pass over all spans, so the result is kept until the trace grows. */
export function flowSpans({ flows, spans }: Trace): FlowSpans {
  const known = latest.get(flows);
  if (known?.spanCount === spans.count && known.from.length === flows.count) return known;
  const result = {
    from: new Int32Array(flows.count).fill(NO_ROW),
    to: new Int32Array(flows.count).fill(NO_ROW),
  };
  const tracks = endsByTrack(flows, result);
  if (flows.count > 0) findCandidates(spans, tracks);
  tracks.forEach((track) => bindEnds(spans, track));
  latest.set(flows, { ...result, spanCount: spans.count });
  return result;
}

function endsByTrack(flows: Table<'flows'>, { from, to }: FlowSpans): TrackEnds[] {
  const byTrack: FlowEnd[][] = [];
  for (let flow = 0; flow < flows.count; flow++) {
    const [fromUs, toUs, meansNext] = [flows.fromUs[flow], flows.toUs[flow], flows.toNext[flow] === 1];
    if (Number.isNaN(fromUs + toUs)) continue;
    (byTrack[flows.fromTrack[flow]] ??= []).push({ timeUs: fromUs, meansNext: false, column: from, flow });
    (byTrack[flows.toTrack[flow]] ??= []).push({ timeUs: toUs, meansNext, column: to, flow });
  }
  return byTrack.map((ends) => ({
    ends: ends.sort((a, b) => a.timeUs - b.timeUs),
    timesUs: ends.map(({ timeUs }) => timeUs),
    enclosing: [],
    next: new Int32Array(ends.length).fill(NO_ROW),
  }));
}

function findCandidates(spans: Table<'spans'>, tracks: TrackEnds[]): void {
  const { startUs, durationUs } = spans;
  for (let span = 0; span < spans.count; span++) {
    const track = tracks[spans.track[span]];
    if (track === undefined || spans.kind[span] === SpanKind.instant) continue;
    const { timesUs, enclosing, next } = track;
    const started = countUpTo(timesUs, startUs[span] + SLACK_US);
    const firstInside = timesUs[started - 1] >= startUs[span] - SLACK_US ? started - 1 : started;
    if (timesUs[firstInside] <= startUs[span] + durationUs[span] + SLACK_US) enclosing.push(span);
    if (started > 0 && (next[started - 1] === NO_ROW || outerFirst(spans, span, next[started - 1]) < 0)) {
      next[started - 1] = span;
    }
  }
}

function bindEnds(spans: Table<'spans'>, { ends, enclosing, next }: TrackEnds): void {
  const { startUs, durationUs } = spans;
  for (let index = next.length - 2; index >= 0; index--) {
    if (next[index] === NO_ROW) next[index] = next[index + 1];
  }
  const waiting = enclosing.sort((a, b) => outerFirst(spans, b, a));
  const open: number[] = [];
  for (const [index, { timeUs, meansNext, column, flow }] of ends.entries()) {
    while (waiting.length > 0 && startUs[waiting.at(-1)!] <= timeUs + SLACK_US) open.push(waiting.pop()!);
    while (open.length > 0 && startUs[open.at(-1)!] + durationUs[open.at(-1)!] < timeUs - SLACK_US)
      open.pop();
    column[flow] = meansNext ? next[index] : (open.at(-1) ?? NO_ROW);
  }
}

function outerFirst({ startUs, durationUs }: Table<'spans'>, a: number, b: number): number {
  return startUs[a] - startUs[b] || durationUs[b] - durationUs[a];
}
