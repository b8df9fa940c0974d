import type { Trace } from '../../trace/model/trace.ts';
import { importLogs } from '../../trace/readers/import-logs.ts';
import { CutShort } from '../../trace/readers/log-format.ts';
import { RecordingReader } from '../../trace/recording/recording-reader.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { openInputs } from './open-input.ts';

/** Reads a recording, a log, or two logs of one run, on this thread. `-` is standard input. */
export async function loadTrace(paths: string[]): Promise<Trace> {
  const inputs = await openInputs(paths);
  const store = new TraceStore();
  if (inputs[0].isRecording) await readRecording(inputs[0].chunks, store);
  else await importLogs(inputs, (batch) => store.append(batch));
  return store.trace;
}

async function readRecording(chunks: AsyncIterable<Uint8Array>, store: TraceStore): Promise<void> {
  const reader = new RecordingReader(store, (await import('node:zlib')).crc32);
  try {
    for await (const chunk of chunks) reader.push(chunk);
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    store.markCut(error.message);
  }
  reader.finish();
}
