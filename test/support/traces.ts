import { readFileSync } from 'node:fs';
import { RecordingReader } from '../../trace/recording/recording-reader.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

/** The trace that `write` produces, through the real batch format. */
export function traceFrom(write: (writer: TraceWriter) => void) {
  const store = new TraceStore();
  const writer = new TraceWriter((batch) => store.append(batch));
  write(writer);
  writer.flush();
  return store.trace;
}

export function traceOfBytes(bytes: Uint8Array) {
  const store = new TraceStore();
  const reader = new RecordingReader(store);
  reader.push(bytes);
  reader.finish();
  return store.trace;
}

export const traceOfRecording = (path: string) => traceOfBytes(readFileSync(path));
