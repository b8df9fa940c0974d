import type { AdapterInfo, TimingMode } from '../../trace/model/notes.ts';
import type { Recorder } from '../recorder/recorder.ts';

/** All that differs between Node and a page. */
export interface CaptureHost {
  recorder: Recorder;
  timing: TimingMode;
  threadName: string;
  /** The script or page that the thread belongs to. */
  programName: string;
  /** A worker may be terminated as soon as it has handed over a result. */
  isWorker: boolean;
  /** In a browser, a synchronous compile returns at once and the work happens in the GPU process. */
  compilesElsewhere: boolean;
  /** Where in the user's code the present call comes from, or ''. */
  locate(): string;
  backendOf(info: GPUAdapterInfo): AdapterInfo['backend'];
  /** Lets finished GPU work show without returning to the event loop. Only Node can. */
  pumpEvents?(): void;
  /** Where a pending read takes a whole core, as in Node: gives a function that makes the thread nap instead. */
  pacing?(isWaiting: () => boolean): () => void;
}

/** The WebGPU interfaces by name: a page's global object, or the `globals` of Dawn's addon. */
export type Interfaces = Record<string, { prototype: object } | undefined>;
