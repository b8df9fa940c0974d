import type { NoteOf, TraceInfo } from './notes.ts';
import type { Tables } from './schema.ts';

/** Everything known about one run. Plain data, so it can be posted to a worker. */
export interface Trace extends Tables {
  /** Distinct, so equal ids mean equal text. */
  strings: string[];
  info: TraceInfo;
  properties: NoteOf<'property'>[];
  caches: NoteOf<'cache'>[];
  lacks: NoteOf<'lack'>[];
  problems: NoteOf<'problem'>[];
  errors: NoteOf<'error'>[];
  end: NoteOf<'end'> | null;
  /** Some events are known to be missing; `problems` says why. */
  cutShort: boolean;
  /** Covers everything that has a time. Null in an untimed log. */
  bounds: TimeRange | null;
}

export interface TimeRange {
  startUs: number;
  endUs: number;
}

export function isComplete(trace: Trace): boolean {
  return trace.end !== null && !trace.cutShort;
}
