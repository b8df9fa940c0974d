import type { CacheEventKind, KindOf, SpanKind } from '../../trace/model/kinds.ts';
import type { Note } from '../../trace/model/notes.ts';
import { userLocation } from '../location/user-location.ts';

/** What a cache event is about. The log keeps the two texts' ids on it, which are 0 until then. */
export interface CacheSubject {
  readonly cache: string;
  readonly key: string;
  cacheId: number;
  keyId: number;
}

/** Where a thread's events go: into the recording, or through its ring to the device thread. */
export interface ThreadLog {
  nowUs(): number;
  /** The user's line for a sample of calls, else ''. */
  sampleLocation(nowUs: number): string;
  span(kind: KindOf<typeof SpanKind>, name: string, startUs: number, endUs: number): void;
  cacheEvent(
    subject: CacheSubject,
    kind: KindOf<typeof CacheEventKind>,
    timeUs: number,
    costUs: number,
    location: string,
  ): void;
  note(note: Note): void;
}

const FIRST_CALLS = 1000;
const SAMPLE_INTERVAL_US = 5000;

/** A stack trace costs more than a kernel launch, so past a program's first calls only a sample gets one. */
export class LocationSampler {
  private readonly isRecorded: boolean;
  private taken = 0;
  private nextUs = 0;

  constructor(isRecorded: boolean) {
    this.isRecorded = isRecorded;
  }

  sample(nowUs: number): string {
    if (nowUs < this.nextUs) return '';
    if (++this.taken >= FIRST_CALLS) this.nextUs = nowUs + SAMPLE_INTERVAL_US;
    return this.take();
  }

  take(): string {
    return this.isRecorded ? userLocation() : '';
  }
}
