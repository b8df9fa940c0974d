import {
  Avoidable,
  CacheEventKind,
  CommandFlag,
  CommandKind,
  SpanKind,
  SyncKind,
  TrackKind,
} from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

const KERNELS_PER_STEP = 200;
const KERNELS_PER_SUBMIT = 20;

function seededRandom(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

function traceOf(count: number, start: (writer: TraceWriter) => (index: number) => void): Trace {
  const store = new TraceStore();
  const writer = new TraceWriter((batch) => store.append(batch));
  const writeEvent = start(writer);
  for (let index = 0; index < count; index++) {
    writeEvent(index);
    if (writer.isFull) writer.flush();
  }
  writer.flush();
  return store.trace;
}

/** Timed kernels in repeating steps, with up to two edges and an idle gap each, and submits and waits besides. */
export function commandTrace(count: number, queueCount: number): Trace {
  return traceOf(count, (writer) => {
    const random = seededRandom();
    writer.note({ type: 'info', info: { runtime: 'webgpu', barriers: 'engine', dependencies: 'complete' } });
    const thread = writer.addTrack(TrackKind.thread, 'main', 'host');
    const queues = Array.from({ length: queueCount }, (_, index) =>
      writer.addTrack(TrackKind.queue, `queue ${index}`, 'device'),
    );
    const buffers = Array.from({ length: 8 }, (_, index) =>
      writer.resources.append({ label: writer.intern(`buffer ${index}`) }),
    );
    const freeUs = queues.map(() => 0);
    let hostUs = 0;
    const sync = (kind: number, after: number, durationUs: number): void => {
      const spanKind = kind === SyncKind.wait ? SpanKind.wait : SpanKind.api;
      const span = writer.spans.append({ track: thread, kind: spanKind, startUs: hostUs, durationUs });
      writer.syncs.append({ kind, after, span });
      hostUs += durationUs;
    };
    return (row) => {
      const queue = Math.floor(random() * queueCount);
      const startUs = Math.max(hostUs + 100, freeUs[queue]) + 1 + random();
      const durationUs = 5 + random() * 40;
      freeUs[queue] = startUs + durationUs;
      writer.commands.append({
        track: queues[queue],
        name: writer.intern(`kernel ${row % KERNELS_PER_STEP}`),
        kind: CommandKind.kernel,
        flags: random() < 0.5 ? CommandFlag.barrier : 0,
        enqueueUs: (hostUs += 3),
        startUs,
        durationUs,
        groupsX: 4,
      });
      for (const from of [row - 5 - Math.floor(random() * 20), row - 1 - Math.floor(random() * 4)]) {
        const avoidable = random() < 0.1 ? Avoidable.neverWritten : Avoidable.no;
        if (from >= 0)
          writer.edges.append({ from, to: row, avoidable, resource: buffers[from % buffers.length] });
      }
      if ((row + 1) % KERNELS_PER_SUBMIT === 0) sync(SyncKind.flush, row, 10);
      if ((row + 1) % KERNELS_PER_STEP === 0) sync(SyncKind.wait, row, Math.max(...freeUs) - hostUs + 20);
    };
  });
}

/** Lookups of 20,000 keys, a few of them much more often than the rest, in a cache that keeps one key a slot. */
export function cacheTrace(count: number): Trace {
  return traceOf(count, (writer) => {
    const random = seededRandom();
    const cache = writer.intern('operators');
    const slots = new Int32Array(1024).fill(-1);
    return (index) => {
      const shape = Math.floor(random() ** 4 * 20_000);
      const kind = slots[shape % slots.length] === shape ? CacheEventKind.hit : CacheEventKind.miss;
      slots[shape % slots.length] = shape;
      const key = writer.intern(`convolution,mb${shape % 100}ic${Math.floor(shape / 100)}`);
      writer.cacheEvents.append({ cache, key, kind, timeUs: index * 10, costUs: 1 + random() });
    };
  });
}

/** Buffers that come and go, a tenth of which never do. */
export function memoryTrace(count: number): Trace {
  return traceOf(count / 2, (writer) => {
    const random = seededRandom();
    return (index) => {
      const bytes = 256 << Math.floor(random() * 10);
      const resource = writer.resources.append({ label: writer.intern(`tensor ${index % 300}`), bytes });
      const location = writer.intern(`model.js:${index % 40}`);
      writer.allocations.append({ resource, timeUs: index * 10, deltaBytes: bytes, location });
      if (random() < 0.9) writer.allocations.append({ resource, timeUs: index * 10 + 5, deltaBytes: -bytes });
    };
  });
}
