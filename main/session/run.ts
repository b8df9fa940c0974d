import { open } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import type { Replies, RunState } from '../protocol/types.ts';
import type { OutputLog } from './output-log.ts';

/** Small enough for the page to take in between two frames. */
const READ_BYTES = 4 * 2 ** 20;
const POLL_MS = 5;
/** An idle `read` answers after this long, so that one from a page that is gone does not poll for ever. */
const LONGEST_WAIT_MS = 1000;

/** A workload or an opened file. Either way it is a recording on disk, which may still be growing. */
export interface Run {
  state: Omit<RunState, 'id' | 'outputChunks'>;
  source: { recordingPath: string };
  /** Files that a save must never replace. */
  inputs: string[];
  output: OutputLog;
  /** Never rejects: a failure is in the state. */
  finished: Promise<void>;
  stop(): void;
}

export interface RunContext {
  /** A plain Node executable. */
  node: string;
  /** Removed when the run is closed. */
  scratchFolder: string;
  onChange(): void;
}

export function isActive({ status }: Pick<RunState, 'status'>): boolean {
  return status === 'running' || status === 'loading' || status === 'following';
}

/** The page pulls at its own pace, so a slow one holds nothing up and a reloaded one starts again from zero. */
export async function readRecording(run: Run, offset: number): Promise<Replies['read']> {
  const file = await open(run.source.recordingPath);
  try {
    for (let waitedMs = 0; ; waitedMs += POLL_MS) {
      // Asked before the size is, so that the last bytes cannot slip in between.
      const isWhole = !isActive(run.state);
      const { size } = await file.stat();
      if (size > offset || isWhole || waitedMs >= LONGEST_WAIT_MS) {
        const bytes = new Uint8Array(Math.max(0, Math.min(READ_BYTES, size - offset)));
        const { bytesRead } = await file.read(bytes, 0, bytes.length, offset);
        return {
          bytes: bytes.subarray(0, bytesRead),
          totalBytes: size,
          done: isWhole && offset + bytesRead >= size,
        };
      }
      await delay(POLL_MS);
    }
  } finally {
    await file.close();
  }
}
