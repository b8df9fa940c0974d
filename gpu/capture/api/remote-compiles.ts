import { SpanKind, TrackKind } from '../../../trace/model/kinds.ts';
import type { Method, Patcher } from '../patcher.ts';
import type { Device } from '../state/device.ts';

const DETAIL = JSON.stringify({
  measured: 'From when the page sent these compiles until it saw the GPU process answer, so an upper bound.',
});

interface Batch {
  names: string[];
  location: number;
}

/**
 * Times the compiles that a browser hands to its GPU process. Those of one task travel together and are answered
 * together, so they share a span. An empty error scope asks for the answer, and catches nothing of the program's.
 */
export class RemoteCompiles {
  private readonly natives: Record<'pushErrorScope' | 'popErrorScope', Method>;
  private readonly batches = new Map<Device, Batch>();
  private track: number | undefined;
  private lastEndUs = -Infinity;

  constructor(patcher: Patcher) {
    this.natives = patcher.natives<GPUDevice>('GPUDevice');
  }

  follow(device: Device, native: GPUDevice, name: string, location: number): void {
    const known = this.batches.get(device);
    if (known !== undefined) return void known.names.push(name);
    const batch = { names: [name], location };
    this.batches.set(device, batch);
    queueMicrotask(() => {
      this.batches.delete(device);
      const sentUs = device.capture.nowUs();
      this.natives.pushErrorScope.call(native, 'internal');
      (this.natives.popErrorScope.call(native) as Promise<unknown>).then(
        () => this.record(device, batch, sentUs),
        () => {},
      );
    });
  }

  private record({ capture }: Device, { names, location }: Batch, sentUs: number): void {
    const { writer } = capture;
    const pipelines = names.filter((name) => name.startsWith('Compile'));
    const name = pipelines.length > 1 ? `Compile ${pipelines.length} pipelines` : (pipelines[0] ?? names[0]);
    // The GPU process takes one batch at a time.
    const startUs = Math.max(sentUs, this.lastEndUs);
    this.lastEndUs = capture.nowUs();
    writer.spans.append({
      track: (this.track ??= writer.addTrack(TrackKind.thread, 'GPU process', capture.host.programName)),
      kind: SpanKind.compile,
      name: capture.text(name),
      startUs,
      durationUs: this.lastEndUs - startUs,
      detail: writer.intern(DETAIL),
      location,
    });
    capture.commit();
  }
}
