import { deserialize } from 'node:v8';
import { MessagePort, type TransferListItem } from 'node:worker_threads';
import { type CacheEventKind, CommandKind, type KindOf, type SpanKind } from '../../trace/model/kinds.ts';
import { outcomeOf } from '../engine/events.ts';
import type { DeviceLink } from '../engine/queue/device-link.ts';
import { errorToSend, type Mail, NO_ANSWER, Op } from './messages.ts';
import { RequestReader } from './request-codec.ts';
import { RingSlot } from './ring.ts';
import { RingReader } from './ring-reader.ts';
import { ServedEvents } from './served-events.ts';
import { WorkerCalls } from './worker-calls.ts';

/** The device thread's side of one worker: it reads the worker's messages and makes its calls for it. */
export class ServedWorker {
  readonly ring: RingReader;
  private readonly link: DeviceLink;
  private readonly port: MessagePort;
  private readonly track: number;
  private readonly reader: RequestReader;
  private readonly events = new ServedEvents();
  private readonly calls: WorkerCalls;

  constructor(
    link: DeviceLink,
    name: string,
    ring: SharedArrayBuffer,
    port: MessagePort,
    tellOthers: (cache: string, key: string) => void,
  ) {
    this.link = link;
    this.port = port;
    this.track = link.log.addThread(name);
    this.ring = new RingReader(ring);
    this.reader = new RequestReader(this.ring);
    this.calls = new WorkerCalls(link, this.events, tellOthers);
  }

  /** The order in which arguments are read here is the order in which `WorkerLink` writes them. */
  serveNext(): void {
    const { ring, reader, link } = this;
    const { log } = link;
    ring.beginMessage();
    log.serveWorker(this.track, '');
    switch (ring.number()) {
      case Op.command:
        return this.serveCommand();
      case Op.createBuffer:
        log.serveWorker(this.track, reader.text());
        return link.createBuffer(
          { id: ring.number(), bytes: ring.number(), label: reader.text() },
          ring.number() === 1,
        );
      case Op.releaseBuffer:
        return this.calls.releaseBuffer(ring.number());
      case Op.span:
        return log.span(
          ring.number() as KindOf<typeof SpanKind>,
          reader.text(),
          ring.number(),
          ring.number(),
        );
      case Op.cacheEvent: {
        const kind = ring.number() as KindOf<typeof CacheEventKind>;
        const subject = { cache: reader.text(), key: reader.text(), cacheId: 0, keyId: 0 };
        return log.cacheEvent(subject, kind, ring.number(), ring.number(), reader.text());
      }
      case Op.call: {
        const id = ring.number();
        const [method, args] = deserialize(Buffer.from(ring.bytes())) as [keyof WorkerCalls, unknown[]];
        return this.answer(id, () => Reflect.apply(this.calls[method], this.calls, args));
      }
    }
  }

  /** Tells the worker which of its events have finished. */
  report(): void {
    const report = this.events.report();
    if (report !== null) this.post(report);
  }

  post(mail: Mail, transfer: TransferListItem[] = []): void {
    this.port.postMessage(mail, transfer);
    Atomics.add(this.ring.header, RingSlot.mail, 1);
    Atomics.notify(this.ring.header, RingSlot.mail);
  }

  disconnect(): void {
    this.link.log.serveWorker(this.track, '');
    this.calls.leave();
    this.ring.close();
    this.port.close();
  }

  private serveCommand(): void {
    const { ring, link } = this;
    const request = this.reader.request(this.events.find);
    const event = this.events.add(ring.number());
    const endUs = ring.number();
    const answerId = ring.number();
    link.log.serveWorker(this.track, request.location);
    try {
      if (request.kind !== CommandKind.readback) link.enqueue(request, event, endUs);
      else {
        const read = link.read(request, event, endUs);
        this.answer(answerId, () => read);
      }
    } catch (error) {
      // The worker's call has long returned, so what would have been thrown there fails its event.
      event.outcome = outcomeOf(error as Error);
      if (answerId === NO_ANSWER) link.queue.failures.add(error as Error, request.location);
      else this.answer(answerId, () => Promise.reject(error));
    }
    request.end();
  }

  private answer(id: number, work: () => unknown): void {
    const fail = (error: Error): void => {
      if (id === NO_ANSWER) this.link.queue.failures.add(error, '');
      else this.post({ type: 'answer', id, error: errorToSend(error) });
    };
    const succeed = (value: unknown): void => {
      const isMoved = value instanceof ArrayBuffer || value instanceof MessagePort;
      if (id !== NO_ANSWER) this.post({ type: 'answer', id, value }, isMoved ? [value] : []);
    };
    try {
      const result = work();
      if (result instanceof Promise) result.finally(() => this.report()).then(succeed, fail);
      else succeed(result);
    } catch (error) {
      fail(error as Error);
    }
  }
}
