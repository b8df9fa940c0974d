import { limits } from '../../trace/model/limits.ts';
import type { Note } from '../../trace/model/notes.ts';
import { tableNames } from '../../trace/model/schema.ts';
import { messageOf } from '../../trace/model/user-error.ts';
import { formatBytes, formatCount } from '../../trace/format/units.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { describeError } from '../describe-error.ts';
import { PageProducer, type TextFilter } from './page-producer.ts';

/** A page may send this many seconds' worth at once. */
const BURST_SECONDS = 2;

export interface PageRecordingOptions {
  /** Throws when the batch cannot be kept. */
  append(batch: Uint8Array): void;
  filter: TextFilter;
  onStopped(reason: string): void;
  nowMs?(): number;
}

/** Takes what pages send into the recording, within limits. Past one, it stops and keeps what it has. */
export class PageRecording {
  private readonly options: PageRecordingOptions;
  private readonly ownNotes: TraceWriter;
  private readonly producers = new Map<string, PageProducer>();
  private readonly totalRows = tableNames.map(() => 0);
  private totalBytes = 0;
  /** When everything so far would have been sent at the highest rate allowed. */
  private paidUntilMs = -Infinity;
  private backlog = Promise.resolve();
  private isRefusing = false;
  private isStopped = false;

  constructor(options: PageRecordingOptions) {
    this.options = options;
    this.ownNotes = new TraceWriter(options.append);
  }

  /** `sender` names the page, frame or worker, as the browser tells it. */
  receive(sender: string, base64: string): void {
    if (this.isRefusing) return;
    const nowMs = this.options.nowMs?.() ?? performance.now();
    this.paidUntilMs = Math.max(this.paidUntilMs, nowMs) + (base64.length / limits.pageBytesPerSecond) * 1000;
    if (this.paidUntilMs > nowMs + BURST_SECONDS * 1000) {
      return this.refuse(`the page sent more than ${formatBytes(limits.pageBytesPerSecond)} a second`);
    }
    this.inTurn(() => this.store(sender, Buffer.from(base64, 'base64')));
  }

  /** Stops after what has already arrived. */
  refuse(reason: string): void {
    this.isRefusing = true;
    this.inTurn(() => this.stop(reason));
  }

  /** Resolves once everything received is in the recording. */
  finish(): Promise<void> {
    this.isRefusing = true;
    this.inTurn(() => {
      if (this.producers.size > 0) return;
      const message = 'The page requested no WebGPU device. WebGPU needs an https or localhost address.';
      this.note({ type: 'lack', topic: 'kernels', message });
    });
    return this.backlog;
  }

  /** Source maps are fetched on the way, and batches must keep their order meanwhile. */
  private inTurn(step: () => void | Promise<void>): void {
    this.backlog = this.backlog
      .then(() => (this.isStopped ? undefined : step()))
      .catch((error) => this.stop(describeError(error).replace(/\.$/, '')));
  }

  private async store(sender: string, bytes: Uint8Array): Promise<void> {
    const producer = this.producers.get(sender) ?? new PageProducer();
    this.producers.set(sender, producer);
    const before = { ...producer.counts };
    const batch = await producer.admit(bytes, this.options.filter).catch((error) => {
      throw new Error(`the page sent a malformed batch (${messageOf(error)})`);
    });
    for (const [index, name] of tableNames.entries()) {
      this.totalRows[index] += producer.counts[name] - before[name];
    }
    if (Math.max(...this.totalRows) > limits.events) {
      throw new Error(`the run reached the limit of ${formatCount(limits.events)} events`);
    }
    if ((this.totalBytes += batch.length) > limits.decompressedBytes || batch.length > limits.frameBytes) {
      throw new Error('the page sent more than a recording may hold');
    }
    this.options.append(batch);
  }

  private stop(reason: string): void {
    this.isRefusing = this.isStopped = true;
    this.options.onStopped(reason);
    try {
      this.note({ type: 'cut', line: null, message: `Recording stopped: ${reason}.` });
    } catch {
      // The disk is full, which was the reason.
    }
  }

  private note(note: Note): void {
    this.ownNotes.note(note);
    this.ownNotes.flush();
  }
}
