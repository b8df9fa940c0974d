import { NO_ROW } from '../../model/kinds.ts';
import type { LogFormat, LogReader } from '../log-format.ts';
import type { LogOutput } from '../log-output.ts';
import { closePairs } from './close-pairs.ts';
import { writeCounters } from './counters.ts';
import { describeTrace } from './describe-trace.ts';
import { linkFlows } from './flows.ts';
import type { Gathered } from './gathered.ts';
import { linkOwnExport } from './own-export.ts';
import { Queue } from './queue.ts';
import { selectWork } from './select-work.ts';
import { linkTensorflowGraph } from './tensorflow-graph.ts';
import { TraceEvents } from './trace-events.ts';
import { EVENTS_SIGN, TraceJsonReader } from './trace-json.ts';
import { Waits } from './waits.ts';

export const chromeFormat: LogFormat = {
  id: 'chrome-trace',
  title: 'Chrome trace JSON (PyTorch, TensorFlow, JAX, MXNet, ONNX Runtime)',
  signature: EVENTS_SIGN,
  createReader: (output) => createChromeReader(output, writeQueue),
};

/** Writes a trace's spans and counters, and leaves its commands to `takeQueue`. */
export function createChromeReader(output: LogOutput, takeQueue: (queue: Queue) => void): LogReader {
  const link = (gathered: Gathered): void => {
    closePairs(gathered);
    const selection = selectWork(gathered);
    const queue = new Queue(gathered, selection);
    const spanOf = writeSpans(gathered, selection.spans);
    linkFlows(queue);
    if (gathered.isOwnExport) linkOwnExport(queue);
    else if (gathered.args.length > 0) linkTensorflowGraph(queue, spanOf);
    writeCounters(gathered);
    takeQueue(queue);
    gathered.lanes.writeNames();
  };
  return new TraceJsonReader(output, new TraceEvents(output, link));
}

/** Returns the span of each held row. */
function writeSpans(gathered: Gathered, rows: number[]): Int32Array {
  const spanOf = new Int32Array(gathered.held.count).fill(NO_ROW);
  for (const row of rows) {
    spanOf[row] = gathered.release(row);
    gathered.output.flushIfFull();
  }
  return spanOf;
}

function writeQueue(queue: Queue): void {
  const waits = new Waits(queue);
  const unknownWaits = waits.linkStreams();
  queue.write();
  waits.writeHostSyncs();
  describeTrace(queue, unknownWaits);
}
