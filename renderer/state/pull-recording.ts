import { transfer, wrap } from 'comlink';
import type { Replies } from '../../main/protocol/types.ts';
import type { Trace } from '../../trace/model/trace.ts';
import type { Ingest } from './ingest.worker.ts';
import { pause } from './pacing.ts';
import { request } from './session.ts';
import { TraceReceiver } from './trace-mirror.ts';

/** Once level with a live run, there is no use in asking more often than the screen changes. */
const FRAME_MS = 12;

export interface Pulled {
  trace: Trace;
  /** The share of the recording, as far as it is written, that `trace` holds. */
  fraction: number;
  done: boolean;
}

/** Reads a run's recording from its first byte, so a reloaded page catches up by itself. */
export async function* pullRecording(runId: number): AsyncGenerator<Pulled> {
  const worker = new Worker(new URL('./ingest.worker.ts', import.meta.url), { type: 'module' });
  const ingest = wrap<Ingest>(worker);
  const receiver = new TraceReceiver();
  const read = (offset: number, afterMs: number): Promise<Replies['read']> => {
    const ask = (): Promise<Replies['read']> => request('read', { runId, offset });
    const reply = afterMs > 0 ? pause(afterMs).then(ask) : ask();
    // The caller may stop before it awaits this one.
    reply.catch(() => {});
    return reply;
  };

  try {
    let offset = 0;
    for (let next = read(0, 0), done = false; !done;) {
      const reply = await next;
      const { bytes, totalBytes } = reply;
      done = reply.done;
      offset += bytes.length;
      // The host reads the next piece while the worker stores this one.
      if (!done) next = read(offset, offset < totalBytes ? 0 : FRAME_MS);
      // A quiet run would otherwise be indexed and analysed again for nothing.
      if (bytes.length === 0 && !done) continue;
      const update = await ingest.push(transfer(bytes, [bytes.buffer]), done);
      yield { trace: receiver.unpack(update), fraction: Math.min(1, offset / totalBytes || 0), done };
    }
  } finally {
    worker.terminate();
  }
}
