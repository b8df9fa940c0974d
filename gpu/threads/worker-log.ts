import type { CacheEventKind, KindOf, SpanKind } from '../../trace/model/kinds.ts';
import type { Note } from '../../trace/model/notes.ts';
import { type CacheSubject, LocationSampler, type ThreadLog } from '../engine/thread-log.ts';
import { type Invitation, Op } from './messages.ts';
import type { RequestWriter } from './request-codec.ts';
import type { WorkerChannel } from './worker-channel.ts';

/** A worker's events go through its ring, so they share a track with its commands and survive its death. */
export class WorkerLog implements ThreadLog {
  private readonly channel: WorkerChannel;
  private readonly writer: RequestWriter;
  private readonly locations: LocationSampler;
  private readonly offsetUs: number;
  private readonly isRecorded: boolean;

  constructor(channel: WorkerChannel, writer: RequestWriter, { facts, originMs }: Invitation) {
    this.channel = channel;
    this.writer = writer;
    this.isRecorded = facts.isRecorded;
    this.locations = new LocationSampler(facts.isRecorded);
    this.offsetUs = (performance.timeOrigin - originMs) * 1000;
  }

  nowUs(): number {
    return performance.now() * 1000 + this.offsetUs;
  }

  sampleLocation(nowUs: number): string {
    return this.locations.sample(nowUs);
  }

  span(kind: KindOf<typeof SpanKind>, name: string, startUs: number, endUs: number): void {
    if (!this.isHeard) return;
    const { ring } = this.channel;
    ring.number(Op.span).number(kind);
    this.writer.text(name);
    ring.number(startUs).number(endUs).send();
  }

  cacheEvent(
    subject: CacheSubject,
    kind: KindOf<typeof CacheEventKind>,
    timeUs: number,
    costUs: number,
    location: string,
  ): void {
    if (!this.isHeard) return;
    const { ring } = this.channel;
    ring.number(Op.cacheEvent).number(kind);
    this.writer.text(subject.cache);
    this.writer.text(subject.key);
    ring.number(timeUs).number(costUs);
    this.writer.text(location);
    ring.send();
  }

  note(note: Note): void {
    if (this.isHeard) this.channel.tell('note', note);
  }

  private get isHeard(): boolean {
    return this.isRecorded && !this.channel.ring.isClosed;
  }
}
