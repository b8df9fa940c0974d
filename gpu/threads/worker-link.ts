import type { MessagePort } from 'node:worker_threads';
import { SpanKind } from '../../trace/model/kinds.ts';
import type { CacheDescription } from '../caches/cache-description.ts';
import type { CacheStore } from '../caches/cache-store.ts';
import { type CommandEvent, outcomeOf } from '../engine/events.ts';
import type { EngineBuffer, EngineStats, Kernel, KernelSource } from '../engine/handles.ts';
import type { EngineFacts } from '../engine/options.ts';
import type { Call, Connection, QueueLink } from '../engine/queue-link.ts';
import type { Request } from '../engine/request.ts';
import { EventTable } from './event-table.ts';
import { errorToSend, type Invitation, type Mail, NO_ANSWER, Op, receivedError } from './messages.ts';
import { RemoteStore } from './remote-store.ts';
import { RequestWriter } from './request-codec.ts';
import { type ChannelListener, WorkerChannel } from './worker-channel.ts';
import { WorkerLog } from './worker-log.ts';

/** The queue's calls on a worker thread, which never touches Dawn. */
export class WorkerLink implements QueueLink, ChannelListener {
  readonly facts: EngineFacts;
  readonly log: WorkerLog;
  onRemoval: QueueLink['onRemoval'] = () => {};
  private readonly channel: WorkerChannel;
  private readonly writer: RequestWriter;
  private readonly unsettled = new EventTable();
  private lastSequence = -1;
  private readonly stalls: [startUs: number, endUs: number][] = [];

  constructor(port: MessagePort, invitation: Invitation) {
    this.facts = invitation.facts;
    this.channel = new WorkerChannel(port, invitation, this);
    this.writer = new RequestWriter(this.channel.ring);
    this.log = new WorkerLog(this.channel, this.writer, invitation);
  }

  createBuffer({ id, bytes, label }: EngineBuffer, zeroed: boolean, timeUs: number): void {
    const { ring } = this.channel;
    const location = this.log.sampleLocation(timeUs);
    ring.number(Op.createBuffer);
    this.writer.text(location);
    ring.number(id).number(bytes);
    this.writer.text(label);
    ring.number(Number(zeroed)).send();
  }

  releaseBuffer(id: number): void {
    const { ring } = this.channel;
    if (!ring.isClosed) ring.number(Op.releaseBuffer).number(id).send();
  }

  bindToThread(bufferIds: number[]): void {
    this.channel.tell('bindToThread', bufferIds);
  }

  compile({ name, code, entryPoint, constants }: KernelSource, location: string): Kernel {
    return this.channel.askNow('compile', { name, code, entryPoint, constants }, location);
  }

  enqueue(request: Request, event: CommandEvent, answerId = NO_ANSWER): void {
    const { ring } = this.channel;
    this.channel.receive();
    ring.number(Op.command);
    this.writer.request(request);
    ring.number(this.follow(event)).number(this.log.nowUs()).number(answerId).send();
    if (this.stalls.length === 0) return;
    for (const [startUs, endUs] of this.stalls.splice(0))
      this.log.span(SpanKind.wait, 'ring full', startUs, endUs);
  }

  read(request: Request, event: CommandEvent): Promise<ArrayBuffer> {
    return this.channel.expect((id) => this.enqueue(request, event, id));
  }

  addUserEvent(event: CommandEvent): void {
    this.channel.tell('addUserEvent', this.follow(event));
  }

  settleUserEvent(event: CommandEvent, error: Error | null): void {
    this.channel.tell('settleUserEvent', event.sequence, event.row, error && errorToSend(error));
    event.outcome = outcomeOf(error);
  }

  flush(): void {
    this.channel.tell('flush');
  }

  async wait(events: readonly CommandEvent[], call: Call): Promise<void> {
    if (events.every(({ status }) => status === 'complete')) return;
    return this.channel.ask(
      'wait',
      events.map(({ sequence, row }) => [sequence, row]),
      call,
    );
  }

  finish(call: Call): Promise<void> {
    return this.channel.ask('finish', call);
  }

  /** A full ring already makes a worker wait. */
  async ready(): Promise<void> {}

  releaseIdleMemory(): void {
    this.channel.askNow('releaseIdleMemory');
  }

  stats(): EngineStats {
    return this.channel.askNow('stats');
  }

  openSharedCache<V>(description: CacheDescription): CacheStore<V> {
    return new RemoteStore(description, this.channel);
  }

  removeInAllThreads(cache: string, key: string): void {
    this.channel.askNow('removeInAllThreads', cache, key);
  }

  receive(): void {
    this.channel.receive();
  }

  share(name: string): Connection {
    return { port: this.channel.askNow('share', name), disconnect: () => {} };
  }

  async close(call: Call): Promise<void> {
    try {
      if (!this.channel.ring.isClosed) await this.channel.ask('close', call);
    } finally {
      this.channel.close();
    }
  }

  onMail(mail: Exclude<Mail, { type: 'answer' }>): void {
    if (mail.type === 'removal') return this.onRemoval(mail.cache, mail.key);
    const errors = new Map(mail.errors);
    mail.sequences.forEach((sequence, index) => {
      const event = this.unsettled.get(sequence)!;
      const error = errors.get(index);
      event.row = mail.rows[index];
      event.outcome ??= outcomeOf(error === undefined ? null : receivedError(error));
      this.unsettled.delete(sequence);
    });
    if (!this.channel.ring.isClosed) this.channel.tell('forget', mail.sequences);
  }

  onRingWasFull(startMs: number): void {
    const endUs = this.log.nowUs();
    this.stalls.push([endUs - (performance.now() - startMs) * 1000, endUs]);
  }

  private follow(event: CommandEvent): number {
    event.sequence = ++this.lastSequence;
    this.unsettled.add(event);
    return event.sequence;
  }
}
