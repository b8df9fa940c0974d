// Checks and stores a recording's bytes off the UI thread, in columns that every thread can read.
import { expose } from 'comlink';
import { RecordingReader } from '../../trace/recording/recording-reader.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { TraceSender, type TraceUpdate } from './trace-mirror.ts';

const store = new TraceStore((bytes) => new SharedArrayBuffer(bytes));
const reader = new RecordingReader(store);
const sender = new TraceSender();

const ingest = {
  push(bytes: Uint8Array, isLast: boolean): TraceUpdate {
    reader.push(bytes);
    if (isLast) reader.finish();
    return sender.pack(store.trace);
  },
};

export type Ingest = typeof ingest;
expose(ingest);
