import { SpanKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';
import { allRows, groupRows, rowsOfKind } from '../math/rows.ts';

const STEP_NAME = /^(?:(?:profiler|train(?:ing)?)?[ _]?step|iter(?:ation)?|frame|model_run)[ _#:-]*\d*$/i;

/** The times that bound the steps which the program named itself, such as PyTorch's `ProfilerStep#7`. */
export function annotatedStepBounds({ spans, strings, tracks }: Trace): Float64Array | null {
  const { startUs, durationUs, name } = spans;
  const UNSEEN = 0;
  const STEP = 1;
  const OTHER = 2;
  const verdicts = new Uint8Array(strings.length);
  const named: number[] = [];
  for (const row of rowsOfKind(allRows(spans.count), spans.kind, SpanKind.annotation, SpanKind.host)) {
    if (verdicts[name[row]] === UNSEEN)
      verdicts[name[row]] = STEP_NAME.test(strings[name[row]]) ? STEP : OTHER;
    if (verdicts[name[row]] === STEP && startUs[row] + durationUs[row] > startUs[row]) named.push(row);
  }
  // Profilers repeat a host's step on the device's tracks, later. The fullest, earliest track is the host's.
  const [rows] = groupRows(Int32Array.from(named), spans.track, tracks.count)
    .map((group) =>
      Array.from(group).sort((a, b) => startUs[a] - startUs[b] || durationUs[b] - durationUs[a]),
    )
    .sort((a, b) => b.length - a.length || startUs[a[0]] - startUs[b[0]]);
  const boundsUs: number[] = [];
  let endUs = -Infinity;
  for (const row of rows ?? []) {
    if (startUs[row] + durationUs[row] <= endUs) continue;
    boundsUs.push(startUs[row]);
    endUs = startUs[row] + durationUs[row];
  }
  return boundsUs.length < 2 ? null : Float64Array.from([...boundsUs, endUs]);
}
