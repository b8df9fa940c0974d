import { writeFileSync } from 'node:fs';
import {
  Avoidable,
  CacheEventKind,
  CommandFlag,
  CommandKind,
  EdgeReason,
  SpanKind,
  SyncKind,
  TrackKind,
} from '../../trace/model/kinds.ts';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';

export function writeRecording(path: string, write: (writer: TraceWriter) => void) {
  const parts = [encodeFileHeader()];
  const writer = new TraceWriter((batch) => parts.push(encodeFrame(batch)));
  write(writer);
  writer.note({ type: 'end' });
  writer.flush();
  writeFileSync(path, Buffer.concat(parts));
  return path;
}

export const STEP_US = 1000;
export const STEPS = 10;

/** One step. `after` holds: the earlier command, the resource, the reason and, if so, why it is avoidable. */
const step = [
  { name: 'upload', kind: CommandKind.upload, atUs: 50, forUs: 50, after: [] },
  { name: 'left', atUs: 100, forUs: 200, barrier: true, after: [[0, 'input', 'readAfterWrite']] },
  { name: 'right', atUs: 300, forUs: 100, after: [[0, 'input', 'readAfterWrite']] },
  {
    name: 'join',
    atUs: 500,
    forUs: 150,
    barrier: true,
    after: [
      [1, 'a', 'readAfterWrite'],
      [2, 'b', 'readAfterWrite'],
    ],
  },
  { name: 'reuse', atUs: 700, forUs: 120, barrier: true, after: [[3, 'a', 'writeAfterRead', 'bufferReuse']] },
] as const;

/** Ten steps of five commands, stamped 1 to 50, over 10 ms. Device times come late, as they do from the engine. */
export function writeSample(writer: TraceWriter, { timed = true, extraThreads = 0 } = {}) {
  const text = (value: string) => writer.intern(value);
  const timing = timed ? 'kernel' : 'off';
  writer.note({
    type: 'info',
    info: { timing, barriers: 'engine', dependencies: 'complete', runtime: 'webgpu' },
  });
  const queue = writer.addTrack(TrackKind.queue, 'queue', 'Sample GPU');
  const thread = writer.addTrack(TrackKind.thread, 'main', 'node');
  const counter = writer.addTrack(TrackKind.counter, 'batch size', 'node', 'images');
  const resources = Object.fromEntries(
    ['input', 'a', 'b'].map((label) => [label, writer.resources.append({ label: text(label), bytes: 4096 })]),
  );
  const span = (name: string, kind: number, startUs: number, durationUs: number, track = thread) =>
    writer.spans.append({ track, name: text(name), kind, startUs, durationUs });

  for (let number = 0; number < STEPS; number++) {
    const [origin, first] = [number * STEP_US, writer.commands.count];
    for (const [place, command] of step.entries()) {
      const to = writer.commands.append({
        track: queue,
        thread,
        name: text(command.name),
        kind: 'kind' in command ? command.kind : CommandKind.kernel,
        flags: 'barrier' in command ? CommandFlag.barrier : 0,
        enqueueUs: origin + place * 40,
        launch: span('enqueue', SpanKind.api, origin + place * 40, 30),
      });
      for (const [from, resource, reason, avoidable = 'no'] of command.after) {
        const why = { reason: EdgeReason[reason], avoidable: Avoidable[avoidable] };
        writer.edges.append({ from: first + from, to, resource: resources[resource], ...why });
      }
    }
    const wait = span('finish', SpanKind.wait, origin + 250, 600);
    const sync = writer.syncs.append({ kind: SyncKind.wait, after: first + 4, span: wait });
    writer.syncTargets.append({ sync, command: first + 4 });
    span('step', SpanKind.host, origin, STEP_US);
    writer.counters.append({ track: counter, timeUs: origin, value: 8 * (number + 1) });
    const kind = number === 0 ? CacheEventKind.miss : CacheEventKind.hit;
    writer.cacheEvents.append({
      cache: text('pipelines'),
      key: text('main()'),
      kind,
      timeUs: origin,
      costUs: 20,
    });
    writer.flush();
    for (const [place, { atUs, forUs }] of timed ? step.entries() : []) {
      writer.timings.append({ command: first + place, startUs: origin + atUs, durationUs: forUs });
    }
  }
  for (let number = 1; number <= extraThreads; number++) {
    span(
      `task ${number}`,
      SpanKind.host,
      0,
      STEPS * STEP_US,
      writer.addTrack(TrackKind.thread, `worker ${number}`, 'node'),
    );
  }
}
