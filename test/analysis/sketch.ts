import {
  Avoidable,
  CacheEventKind,
  CommandFlag,
  CommandKind,
  EdgeReason,
  NO_ROW,
  SpanKind,
  SyncKind,
  TrackKind,
} from '../../trace/model/kinds.ts';
import type { NoteOf, TraceInfo } from '../../trace/model/notes.ts';
import type { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { traceFrom } from '../support/traces.ts';

export interface SketchSettings extends Partial<TraceInfo> {
  cache?: Partial<NoteOf<'cache'>>;
}

/**
 * Writes events given one a line, as `KIND NAME [START+DURATION] [field=value] [flag]`:
 *
 *     kernel scale 10+5 enqueued=2 after=fill,other:neverWritten queue=1 barrier
 *     compile scale 0+2        (or any other kind of span)
 *     flush submit 8+1
 *     wait map 9+8 for=scale   (a name means the last command of that name)
 *     miss key 3+1 thread=1    (or any other kind of cache event)
 *     take weights 4 bytes=64  (and free)
 */
export function writeSketch(
  writer: TraceWriter,
  lines: string | string[],
  { cache, ...info }: SketchSettings = {},
) {
  writer.note({
    type: 'info',
    info: { runtime: 'webgpu', barriers: 'engine', dependencies: 'complete', ...info },
  });
  for (const name of ['cache', 'second', 'third', 'fourth'])
    writer.note({
      type: 'cache',
      name,
      capacity: null,
      policy: 'lru',
      perThread: false,
      holds: 'other',
      ...cache,
    });
  const threads = [0, 1, 2].map((index) => writer.addTrack(TrackKind.thread, `thread ${index}`, 'host'));
  const queues = [0, 1, 2].map((index) => writer.addTrack(TrackKind.queue, `queue ${index}`, 'device'));
  const shared = writer.resources.append({ label: writer.intern('shared') });
  const commands = new Map<string, number>();
  const buffers = new Map<string, { resource: number; bytes: number }>();

  for (const line of typeof lines === 'string' ? lines.trim().split('\n') : lines) {
    const [kind, name, ...words] = line.trim().split(/\s+/);
    const fields = Object.fromEntries(words.map((word) => word.split('=')));
    const [startUs = NaN, durationUs = NaN] = /^[\d?]/.test(words[0]) ? words[0].split('+').map(Number) : [];
    const location = writer.intern(fields.at ?? '');
    const event = { name: writer.intern(name), startUs, durationUs, location };
    const thread = threads[fields.thread ?? 0];
    if (kind in CommandKind) {
      const flags = Object.entries(CommandFlag).reduce(
        (all, [flag, bit]) => all | (flag in fields ? bit : 0),
        0,
      );
      const to = writer.commands.append({
        ...event,
        track: queues[fields.queue ?? 0],
        kind: CommandKind[kind],
        flags,
        enqueueUs: Number(fields.enqueued),
        bytes: Number(fields.bytes),
        groupsX: Number(fields.groups ?? 0),
      });
      for (const source of fields.after?.split(',').filter(Boolean) ?? []) {
        const [from, why = 'no'] = source.split(':');
        const reason = EdgeReason.readAfterWrite;
        writer.edges.append({
          from: commands.get(from),
          to,
          reason,
          avoidable: Avoidable[why],
          resource: shared,
        });
      }
      commands.set(name, to);
    } else if (kind in SyncKind) {
      const span = writer.spans.append({
        ...event,
        track: thread,
        kind: kind === 'wait' ? SpanKind.wait : SpanKind.api,
      });
      const after = writer.commands.count === 0 ? NO_ROW : writer.commands.count - 1;
      const sync = writer.syncs.append({ kind: SyncKind[kind], after, span });
      for (const target of fields.for?.split(',') ?? [])
        writer.syncTargets.append({ sync, command: commands.get(target) });
    } else if (kind in SpanKind) {
      writer.spans.append({ ...event, track: thread, kind: SpanKind[kind] });
    } else if (kind in CacheEventKind) {
      const [cacheName, key] = [writer.intern(fields.in ?? 'cache'), event.name];
      writer.cacheEvents.append({
        cache: cacheName,
        key,
        kind: CacheEventKind[kind],
        thread,
        timeUs: startUs,
        costUs: durationUs,
        location,
      });
    } else {
      if (kind === 'take')
        buffers.set(name, {
          resource: writer.resources.append({ label: event.name }),
          bytes: Number(fields.bytes),
        });
      const { resource, bytes } = buffers.get(name)!;
      writer.allocations.append({
        resource,
        timeUs: startUs,
        deltaBytes: kind === 'take' ? bytes : -bytes,
        location,
      });
    }
  }
  writer.note({ type: 'end' });
}

export const sketch = (lines: string | string[], settings?: SketchSettings) =>
  traceFrom((writer) => writeSketch(writer, lines, settings));

/** The lines that `step` gives for 0 up to `count`. */
export const repeat = (count: number, step: (index: number) => string | string[]) =>
  Array.from({ length: count }, (_, index) => step(index)).flat();
