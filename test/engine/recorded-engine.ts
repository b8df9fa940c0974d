import { onTestFinished, vi } from 'vitest';
import { createEngine, type EngineOptions } from '../../gpu/index.ts';
import { Recorder } from '../../gpu/recorder/recorder.ts';
import { CacheEventKind, kindNames } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { RunVariable } from '../../trace/recording/run-environment.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

const current = vi.hoisted(() => ({ recorder: undefined as unknown }));
vi.mock('../../gpu/recorder/node-recorder.ts', () => ({ nodeRecorder: () => current.recorder }));

/** A real engine whose batches go to a store of its own instead of a file. It closes when the test ends. */
export async function recordedEngine(options: EngineOptions = {}) {
  vi.stubEnv(RunVariable.recording, 'in memory');
  const store = new TraceStore();
  const recorder = new Recorder({
    originMs: performance.timeOrigin,
    send: (batch) => store.append(batch),
    later: () => {},
    onStopped: (reason) => {
      throw new Error(`The store refused a batch: ${reason}`);
    },
  });
  current.recorder = recorder;
  const engine = await createEngine(options);
  onTestFinished(() => engine.close().catch(() => {}));
  const trace = () => (recorder.flush(), store.trace);
  return { engine, trace };
}

export const rowsOf = (table: { count: number }) => Array.from({ length: table.count }, (_, row) => row);

export const commandNames = (trace: Trace) =>
  rowsOf(trace.commands).map((row) => trace.strings[trace.commands.name[row]]);

export const dependenciesOf = (trace: Trace, row: number) => [
  ...trace.edges.from.subarray(firstEdgeInto(trace, row), firstEdgeInto(trace, row + 1)),
];

export const rowsFlagged = (trace: Trace, flag: number) =>
  rowsOf(trace.commands).filter((row) => trace.commands.flags[row] & flag);

/** Such as `['miss a', 'hit a']`. */
export function cacheLog({ cacheEvents, strings }: Trace, cache: string) {
  return rowsOf(cacheEvents)
    .filter((row) => strings[cacheEvents.cache[row]] === cache)
    .map((row) => `${kindNames(CacheEventKind)[cacheEvents.kind[row]]} ${strings[cacheEvents.key[row]]}`);
}
