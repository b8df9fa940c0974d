import { CommandFlag, NO_ROW } from '../../trace/model/kinds.ts';
import { BufferUsage, MAP_MODE_READ } from '../device/buffer-usage.ts';
import { isNullBackend } from '../device/describe-adapter.ts';
import type { Recorder } from '../recorder/recorder.ts';
import { GpuClock } from './gpu-clock.ts';
import { PAIRS_PER_SET, type QueryPair, QueryPool } from './query-pool.ts';

const PAIR_BYTES = 16;
const RESOLVE_ALIGNMENT = 256;
const READ_BYTES = PAIRS_PER_SET * PAIR_BYTES;
/** A hung device must not keep a program from exiting. */
const LONGEST_BLOCK_US = 5_000_000;
const LABEL = 'queuescope-timing';

type TimingLog = Pick<Recorder, 'writer' | 'nowUs' | 'commit'>;

/** Pairs whose times are on their way to a staging buffer. */
interface Readback {
  pairs: QueryPair[];
  offsets: number[];
  staging: GPUBuffer;
  bytes: number;
  done: Promise<void>;
}

/**
 * Measures commands with timestamp queries and writes `timings` rows, never making the queue wait.
 *
 *     const pair = timer.take();
 *     encoder.beginComputePass({ timestampWrites: pair });
 *     const submittedUs = recorder.nowUs();
 *     device.queue.submit([encoder.finish()]);
 *     timer.submitted(pair, commandRow, 0, submittedUs);
 *     timer.resolve(); // costs a submit, so let small submits share one
 */
export class GpuTimer {
  private readonly device: GPUDevice;
  private readonly recorder: TimingLog;
  private readonly pool: QueryPool;
  /** Its queries hold leftover memory, which can pass for a time. */
  private readonly runsNothing: boolean;
  private readonly clock = new GpuClock();
  private readonly spareStaging: GPUBuffer[] = [];
  private readonly readbacks = new Set<Readback>();
  private resolveBuffer: GPUBuffer | undefined;
  private unresolved: QueryPair[] = [];
  /** The high word of the first timestamp. A double would round whole 64-bit values. */
  private epochHigh: number | undefined;

  /** The device must have `timestamp-query`. */
  constructor(device: GPUDevice, recorder: TimingLog) {
    this.device = device;
    this.recorder = recorder;
    this.runsNothing = isNullBackend(device.adapterInfo);
    this.pool = new QueryPool(() =>
      device.createQuerySet({ label: LABEL, type: 'timestamp', count: 2 * PAIRS_PER_SET }),
    );
  }

  /** Each pair must later go to `submitted` or `discard`. */
  take(): QueryPair {
    return this.pool.take();
  }

  /** For a pair whose work will never run. */
  discard(pair: QueryPair): void {
    this.pool.giveBack(pair);
  }

  /**
   * Call it in queue order. `submittedUs` is the host's time just before the submit. `flags` are added to the
   * command's; with `runtimeBarrier` among them, its time leaves out the wait for the work before it.
   */
  submitted(pair: QueryPair, command: number, flags: number, submittedUs: number): void {
    pair.command = command;
    pair.flags = flags;
    pair.submittedUs = submittedUs;
    pair.finishedUs = Infinity;
    this.unresolved.push(pair);
  }

  get unresolvedCount(): number {
    return this.unresolved.length;
  }

  /** Every submitted pair has its row. */
  get isIdle(): boolean {
    return this.unresolved.length === 0 && this.readbacks.size === 0;
  }

  /** Starts reading everything submitted. Call it before a wait, and the times are in when the wait ends. */
  resolve(): void {
    const pairs = this.unresolved;
    if (pairs.length === 0) return;
    this.unresolved = [];
    for (let next = 0; next < pairs.length;) next = this.resolveFrom(pairs, next);
  }

  /** Writes the times that have arrived. It happens by itself, except where promises can no longer run. */
  readMapped(): void {
    for (const readback of this.readbacks) {
      if (readback.staging.mapState === 'mapped') this.record(readback);
    }
  }

  /** Resolves when every pair submitted so far has its row. It never rejects. */
  async finish(): Promise<void> {
    this.resolve();
    await Promise.all([...this.readbacks].map(({ done }) => done));
  }

  /** The same for a thread that is exiting. `pumpEvents` lets finished work show without the event loop. */
  finishNow(pumpEvents: () => void): void {
    this.resolve();
    const deadlineUs = this.recorder.nowUs() + LONGEST_BLOCK_US;
    while (!this.isIdle && this.recorder.nowUs() < deadlineUs) {
      pumpEvents();
      this.readMapped();
    }
  }

  /** Times a few empty passes on an idle queue, so that the first real times are already well placed. */
  async calibrate(rounds = 3): Promise<void> {
    for (let round = 0; round < rounds; round++) {
      const pair = this.take();
      const encoder = this.device.createCommandEncoder({ label: LABEL });
      encoder.beginComputePass({ timestampWrites: pair }).end();
      const commands = encoder.finish();
      this.submitted(pair, NO_ROW, 0, this.recorder.nowUs());
      this.device.queue.submit([commands]);
      await this.finish();
    }
  }

  /** Reads as many pairs as one staging buffer holds, and returns the index of the first one left. */
  private resolveFrom(pairs: QueryPair[], first: number): number {
    const { device } = this;
    const target = (this.resolveBuffer ??= this.newBuffer(BufferUsage.queryResolve | BufferUsage.copySource));
    const encoder = device.createCommandEncoder({ label: LABEL });
    const offsets: number[] = [];
    let next = first;
    let usedBytes = 0;
    // Only runs of submitted neighbours: resolving a query that is encoded but not submitted can hang.
    while (next < pairs.length && usedBytes < READ_BYTES) {
      const { querySet, beginningOfPassWriteIndex: firstQuery } = pairs[next];
      const runOffset = usedBytes;
      let queries = 0;
      do {
        offsets.push(usedBytes);
        usedBytes += PAIR_BYTES;
        queries += 2;
      } while (
        pairs[++next]?.querySet === querySet &&
        pairs[next].beginningOfPassWriteIndex === firstQuery + queries &&
        usedBytes < READ_BYTES
      );
      encoder.resolveQuerySet(querySet, firstQuery, queries, target, runOffset);
      usedBytes = Math.ceil(usedBytes / RESOLVE_ALIGNMENT) * RESOLVE_ALIGNMENT;
    }
    const staging = this.spareStaging.pop() ?? this.newBuffer(BufferUsage.mapRead | BufferUsage.copyTarget);
    encoder.copyBufferToBuffer(target, 0, staging, 0, usedBytes);
    device.queue.submit([encoder.finish()]);

    const done = staging
      .mapAsync(MAP_MODE_READ, 0, usedBytes)
      .then(() => this.record(readback))
      // The device is gone, so these commands keep unknown times.
      .catch(() => void this.readbacks.delete(readback));
    const readback: Readback = { pairs: pairs.slice(first, next), offsets, staging, bytes: usedBytes, done };
    this.readbacks.add(readback);
    return next;
  }

  private record(readback: Readback): void {
    if (!this.readbacks.delete(readback)) return;
    const { pairs, offsets, staging, bytes } = readback;
    const seenUs = this.recorder.nowUs();
    const words = new Uint32Array(staging.getMappedRange(0, bytes));
    for (let index = 0; index < pairs.length; index++) {
      const pair = pairs[index];
      const beginUs = this.deviceUs(words, offsets[index] / 4);
      // A query that an invalid submit never wrote still holds its last reading.
      pair.endUs = beginUs === pair.beginUs ? NaN : this.deviceUs(words, offsets[index] / 4 + 2);
      pair.beginUs = beginUs;
    }
    staging.unmap();
    this.spareStaging.push(staging);

    this.clock.calibrate(pairs, seenUs);
    for (const pair of pairs) {
      if (pair.command !== NO_ROW) this.writeRow(pair, seenUs);
      this.pool.giveBack(pair);
    }
    this.recorder.commit(seenUs);
  }

  private writeRow(pair: QueryPair, seenUs: number): void {
    const beginUs = this.clock.beginningOf(pair, (pair.flags & CommandFlag.runtimeBarrier) !== 0, seenUs);
    const { timings } = this.recorder.writer;
    const slot = timings.add();
    const { command, startUs, durationUs, flags } = timings.columns;
    command[slot] = pair.command;
    flags[slot] = Number.isNaN(beginUs) ? CommandFlag.badTiming : pair.flags;
    if (Number.isNaN(beginUs)) return;
    startUs[slot] = beginUs + this.clock.offsetUs;
    durationUs[slot] = pair.endUs - beginUs;
  }

  /** NaN for a query that was never written, which reads as zeros, or for Metal's error value of all ones. */
  private deviceUs(words: Uint32Array, index: number): number {
    const low = words[index];
    const high = words[index + 1];
    if ((low === 0 && high === 0) || high === 0xffff_ffff || this.runsNothing) return NaN;
    this.epochHigh ??= high;
    return ((high - this.epochHigh) * 2 ** 32 + low) / 1000;
  }

  private newBuffer(usage: number): GPUBuffer {
    return this.device.createBuffer({ label: LABEL, size: READ_BYTES, usage });
  }
}
