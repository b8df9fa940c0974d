import type { Method, Params, SaveFormat, Workload } from './requests.ts';

export type { Method, Params, SaveFormat, Workload };

export interface RunState {
  id: number;
  title: string;
  /** What was run. Null for an opened file. */
  request: Params<'run'> | null;
  /** The opened file, or the recording that a run is saved to. */
  path: string;
  status: 'running' | 'loading' | 'following' | 'finished' | 'stopped' | 'failed';
  /** From 0 to 1 while a log is being read. Null when the size is unknown. */
  progress: number | null;
  /** Why it failed, in a line or two. */
  error: string | null;
  /** Where in the workload's own file it failed. */
  errorAt: { line: number; column: number; message: string } | null;
  /** Chunks of output so far. Ask for `output` when it grows. */
  outputChunks: number;
}

export interface Example {
  id: string;
  title: string;
  description: string;
}

export interface RecentFile {
  path: string;
  name: string;
  bytes: number;
  /** Milliseconds since the Unix epoch. */
  modifiedMs: number;
}

export interface SessionState {
  host: 'desktop' | 'server';
  workingDirectory: string;
  examples: Example[];
  recent: RecentFile[];
  /** Where every run is saved. Nothing there is ever deleted. */
  savedRuns: { directory: string; count: number; bytes: number; latest: RecentFile[] };
  current: RunState | null;
  /** What `current` is compared with: a file opened as such, else the workload before it. */
  baseline: RunState | null;
}

export interface OutputChunk {
  stream: 'stdout' | 'stderr';
  text: string;
}

export interface Replies {
  state: SessionState;
  run: null;
  stop: null;
  close: null;
  open: null;
  /** `totalBytes` is the recording's size so far. */
  read: { bytes: Uint8Array; totalBytes: number; done: boolean };
  recordText: string | null;
  sourceText: { firstLine: number; lines: string[] } | null;
  save: { saved: true; path: string } | { saved: false; reason: 'exists' };
  /** Once the last piece is in, `open` the path. */
  upload: { uploadId: number; path: string };
  chooseFiles: string[];
  chooseSavePath: string | null;
  /** Whole paths. Folders end in a separator. */
  completePath: string[];
  exampleText: string;
  draft: string | null;
  saveDraft: null;
  /** Only the latest output is kept, so `firstChunk` may be later than the one asked for. */
  output: { firstChunk: number; chunks: OutputChunk[] };
}

/** What the native menu asks the UI to do. */
export type MenuCommand =
  'open' | 'follow' | 'compare' | 'save' | 'export' | 'close' | 'run' | 'stop' | 'editor' | 'shortcuts';

export type SessionEvent = { type: 'state'; state: SessionState } | { type: 'menu'; command: MenuCommand };

export type Outcome<T = unknown> = { ok: true; value: T } | { ok: false; message: string };

/** The whole of what a page can reach. The desktop puts one at `window.queuescope`. */
export interface Bridge {
  request<M extends Method>(method: M, params: Params<M>): Promise<Outcome<Replies[M]>>;
  /** Returns a function that unsubscribes. */
  subscribe(listener: (event: SessionEvent) => void): () => void;
}

/**
 * A served page makes its bridge from a WebSocket at `/session?token=TOKEN`, taking the token from its own
 * URL's query. Messages are MessagePack.
 */
export interface SocketRequest {
  id: number;
  method: Method;
  params: unknown;
}
export type SocketMessage = { id: number; outcome: Outcome } | { event: SessionEvent };

/** Electron's two IPC channels. A type, so that the preload can check its names without importing code. */
export interface Channels {
  request: 'queuescope:request';
  event: 'queuescope:event';
}
