import type { TraceInfo } from '../model/notes.ts';
import type { LogOutput } from './log-output.ts';
import type { TextWindow } from './text-window.ts';

export interface LogReader {
  /** Reads the whole records in the window, and moves its `start` past them. */
  read(window: TextWindow): void;
  /** Called once, with whatever the last `read` left in the window. */
  finish(window: TextWindow): void;
  /** While true, the rows written so far must stay in one batch with those to come. */
  readonly holdsBatch?: boolean;
}

export interface LogFormat {
  id: TraceInfo['format'];
  /** As it is listed to users. */
  title: string;
  /** Text that only this format has. It must match in linear time, within 1000 characters. */
  signature: RegExp;
  createReader(output: LogOutput): LogReader;
}

/** Thrown by a source of text that ends early. What it gave until then is kept. */
export class CutShort extends Error {}

/** Thrown by a source of text that was followed until the user had enough. Nothing is missing. */
export class FollowingEnded extends Error {}
