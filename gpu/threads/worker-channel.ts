import { serialize } from 'node:v8';
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { UserError } from '../../trace/model/user-error.ts';
import { errorToSend, type Invitation, type Mail, NO_ANSWER, Op, receivedError } from './messages.ts';
import { RingSlot } from './ring.ts';
import { RingWriter } from './ring-writer.ts';
import type { WorkerCalls } from './worker-calls.ts';

type Answer = Extract<Mail, { type: 'answer' }>;
type Method = keyof WorkerCalls;
type Arguments<M extends Method> = Parameters<WorkerCalls[M]>;

export interface ChannelListener {
  onMail(mail: Exclude<Mail, Answer>): void;
  onRingWasFull(startMs: number): void;
}

/** A worker's calls to the device thread: told, awaited, or blocked on. */
export class WorkerChannel {
  readonly ring: RingWriter;
  private readonly port: MessagePort;
  private readonly listener: ChannelListener;
  private readonly unanswered = new Map<number, (answer: Answer) => void>();
  private lastId = 0;
  private seenMail = 0;

  constructor(port: MessagePort, invitation: Invitation, listener: ChannelListener) {
    this.port = port;
    this.listener = listener;
    this.ring = new RingWriter(
      invitation,
      () => port.postMessage(null),
      (startMs) => listener.onRingWasFull(startMs),
    );
    port.on('message', (mail: Mail) => this.deliver(mail));
    port.on('close', () => this.answerAllClosed());
    // Only an unanswered call keeps the worker alive.
    port.unref();
  }

  tell<M extends Method>(method: M, ...args: Arguments<M>): void {
    this.send(NO_ANSWER, serialize([method, args]));
  }

  ask<M extends Method>(method: M, ...args: Arguments<M>): Promise<Awaited<ReturnType<WorkerCalls[M]>>> {
    return this.expect((id) => this.send(id, serialize([method, args])));
  }

  /** Blocks until the device thread has answered. */
  askNow<M extends Method>(method: M, ...args: Arguments<M>): ReturnType<WorkerCalls[M]> {
    const id = ++this.lastId;
    let answer: Answer | undefined;
    this.send(id, serialize([method, args]));
    this.unanswered.set(id, (given) => (answer = given));
    for (this.receive(); answer === undefined; this.receive()) {
      if (this.ring.isClosed) this.answerAllClosed();
      else Atomics.wait(this.ring.header, RingSlot.mail, this.seenMail);
    }
    if (answer.error !== undefined) throw receivedError(answer.error);
    return answer.value as ReturnType<WorkerCalls[M]>;
  }

  /** `send` writes a message that carries the id. */
  expect<T>(send: (id: number) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      send(id);
      this.unanswered.set(id, ({ value, error }) =>
        error ? reject(receivedError(error)) : resolve(value as T),
      );
      this.port.ref();
    });
  }

  /** Takes in mail without the event loop, which a busy worker never gets back to. */
  receive(): void {
    const mailCount = Atomics.load(this.ring.header, RingSlot.mail);
    if (mailCount === this.seenMail) return;
    this.seenMail = mailCount;
    for (
      let got = receiveMessageOnPort(this.port);
      got !== undefined;
      got = receiveMessageOnPort(this.port)
    ) {
      this.deliver(got.message);
    }
  }

  close(): void {
    this.port.close();
  }

  private send(id: number, call: Uint8Array): void {
    this.ring.number(Op.call).number(id).bytes(call).send();
  }

  private deliver(mail: Mail): void {
    if (mail.type !== 'answer') return this.listener.onMail(mail);
    this.unanswered.get(mail.id)?.(mail);
    this.unanswered.delete(mail.id);
    if (this.unanswered.size === 0) this.port.unref();
  }

  private answerAllClosed(): void {
    const error = errorToSend(new UserError('The engine is closed.'));
    for (const id of this.unanswered.keys()) this.deliver({ type: 'answer', id, error });
  }
}
