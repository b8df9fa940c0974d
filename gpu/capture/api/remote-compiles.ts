import { NO_ROW, SpanKind, TrackKind } from '../../../trace/model/kinds.ts';
import { GpuClock } from '../../timing/gpu-clock.ts';
import type { QueryPair } from '../../timing/query-pool.ts';
import type { Capture } from '../capture.ts';
import type { Method, Patcher } from '../patcher.ts';
import type { Device } from '../state/device.ts';

const TIMED_ALONE = JSON.stringify({
  measured:
    'How long the queue stood still for it, which leaves out any part that overlapped earlier GPU work.',
});
const TIMED_TOGETHER = JSON.stringify({
  measured: 'From when the page sent these compiles until it saw the GPU process answer, so an upper bound.',
});

interface Compile {
  name: string;
  location: number;
  pair: QueryPair | undefined;
}

/**
 * Times the synchronous compiles that a browser hands to its GPU process. That process takes calls in order, so a
 * timestamp submitted on each side of a compile measures it. Without timestamps, the compiles of one task share a
 * span, which ends when an empty error scope is answered.
 */
export class RemoteCompiles {
  private readonly natives: Record<'pushErrorScope' | 'popErrorScope', Method>;
  private readonly batches = new Map<Device, Compile[]>();
  private begun: QueryPair | undefined;
  private track: number | undefined;
  private lastEndUs = -Infinity;

  constructor(patcher: Patcher) {
    this.natives = patcher.natives<GPUDevice>('GPUDevice');
  }

  /** Call right before a compile. */
  begin({ timing, capture }: Device): void {
    const pair = (this.begun = timing?.timer.take());
    if (pair === undefined) return;
    pair.submittedUs = capture.nowUs();
    timing!.submitStamp(pair, 'beginningOfPassWriteIndex');
  }

  /** Call right after it. */
  end(device: Device, native: GPUDevice, name: string, location: number): void {
    const pair = this.begun;
    if (pair !== undefined) {
      device.timing?.submitStamp(pair, 'endOfPassWriteIndex');
      device.timing?.timer.submitted(pair, NO_ROW, 0, pair.submittedUs);
    }
    if (!this.batches.has(device)) {
      this.batches.set(device, []);
      const { awaited } = device.capture;
      const recorded: Promise<unknown> = Promise.resolve()
        .then(() => this.record(device, native))
        // A device that has gone takes its answers with it.
        .catch(() => {})
        .then(() => awaited.delete(recorded));
      awaited.add(recorded);
    }
    this.batches.get(device)!.push({ name, location, pair });
  }

  private async record(device: Device, native: GPUDevice): Promise<void> {
    const { capture, timing } = device;
    const compiles = this.batches.get(device)!;
    this.batches.delete(device);
    const sentUs = capture.nowUs();
    this.natives.pushErrorScope.call(native, 'internal');
    await Promise.all([this.natives.popErrorScope.call(native), timing?.timer.finish()]);

    const seenUs = capture.nowUs();
    const clock = new GpuClock();
    const pairs = compiles.flatMap(({ pair }) => pair ?? []);
    clock.calibrate(pairs, seenUs);
    const startsUs = compiles.map(({ pair }) =>
      pair ? clock.beginningOf(pair, false, seenUs) + clock.offsetUs : NaN,
    );
    if (startsUs.every(Number.isFinite)) {
      for (const [index, compile] of compiles.entries()) {
        this.addSpan(
          capture,
          compile,
          startsUs[index],
          pairs[index].endUs - pairs[index].beginUs,
          TIMED_ALONE,
        );
      }
    } else {
      this.addSpan(
        capture,
        together(compiles),
        sentUs,
        seenUs - Math.max(sentUs, this.lastEndUs),
        TIMED_TOGETHER,
      );
    }
    capture.commit();
  }

  private addSpan(
    capture: Capture,
    { name, location }: Compile,
    earliestUs: number,
    durationUs: number,
    detail: string,
  ): void {
    const { writer } = capture;
    // The GPU process does one thing at a time.
    const startUs = Math.max(earliestUs, this.lastEndUs);
    this.lastEndUs = startUs + durationUs;
    writer.spans.append({
      track: (this.track ??= writer.addTrack(TrackKind.thread, 'GPU process', capture.host.programName)),
      kind: SpanKind.compile,
      name: capture.text(name),
      startUs,
      durationUs,
      detail: writer.intern(detail),
      location,
    });
  }
}

function together(compiles: Compile[]): Compile {
  const pipelines = compiles.filter(({ name }) => name.startsWith('Compile'));
  if (pipelines.length > 1) return { ...pipelines[0], name: `Compile ${pipelines.length} pipelines` };
  return pipelines[0] ?? compiles[0];
}
