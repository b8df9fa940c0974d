import { constants, openSync, writevSync } from 'node:fs';
import { setTimeout } from 'node:timers';
import { crc32 } from 'node:zlib';
import { encodeFrameHeader, FrameKind } from '../../trace/recording/frames.ts';
import { RunVariable } from '../../trace/recording/run-environment.ts';
import { Recorder } from './recorder.ts';

let recorder: Recorder | undefined;

/** This thread's recorder. Outside a Queuescope run, it keeps nothing. */
export function nodeRecorder(): Recorder {
  if (recorder === undefined) {
    const path = process.env[RunVariable.recording];
    const created = new Recorder({
      originMs: Number(process.env[RunVariable.originMs] ?? performance.timeOrigin),
      send: path === undefined ? (): void => {} : appenderTo(path),
      later: (callback, delayMs) => void setTimeout(callback, delayMs).unref(),
      onStopped: (reason) => console.error(`Queuescope stopped recording and kept what it had: ${reason}.`),
    });
    process.on('exit', () => created.flush());
    recorder = created;
  }
  return recorder;
}

/** One synchronous append a frame: the system keeps each whole, so processes can share the file. */
function appenderTo(path: string): (batch: Uint8Array) => void {
  let descriptor: number | undefined;
  return (batch) => {
    descriptor ??= openSync(path, constants.O_WRONLY | constants.O_APPEND);
    const header = encodeFrameHeader(batch, FrameKind.batch, crc32);
    if (writevSync(descriptor, [header, batch]) < header.length + batch.length)
      throw new Error('the disk is full');
  };
}
