import { decode, encode } from '@msgpack/msgpack';
import type {
  Bridge,
  Method,
  Outcome,
  Params,
  Replies,
  SessionEvent,
  SocketMessage,
  SocketRequest,
} from '../../main/protocol/types.ts';

const REFUSED = 'No connection to Queuescope. Open the whole address that `queuescope serve` printed.';
const LOST =
  'The connection to Queuescope was lost, so only what had arrived is shown. If `queuescope serve` is still running, reload the page.';

/** The bridge of a served page. Once the socket closes, every request fails. */
export function openSocketBridge(onClose: (message: string) => void): Bridge {
  const token = new URLSearchParams(location.search).get('token') ?? '';
  const socket = new WebSocket(`ws://${location.host}/session?token=${encodeURIComponent(token)}`);
  socket.binaryType = 'arraybuffer';
  const listeners = new Set<(event: SessionEvent) => void>();
  const waiting = new Map<number, (outcome: Outcome) => void>();
  const failure = { ok: false as const, message: REFUSED };
  let nextId = 0;

  const settled = new Promise((resolve) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('close', resolve);
  });
  socket.addEventListener('open', () => (failure.message = LOST));
  socket.addEventListener('close', () => {
    for (const answer of waiting.values()) answer(failure);
    waiting.clear();
    onClose(failure.message);
  });
  socket.addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
    const message = decode(data) as SocketMessage;
    if ('event' in message) {
      for (const listener of listeners) listener(message.event);
    } else {
      waiting.get(message.id)?.(message.outcome);
      waiting.delete(message.id);
    }
  });

  return {
    async request<M extends Method>(method: M, params: Params<M>): Promise<Outcome<Replies[M]>> {
      await settled;
      if (socket.readyState !== WebSocket.OPEN) return failure;
      const request: SocketRequest = { id: nextId++, method, params };
      socket.send(encode(request));
      return new Promise((resolve) => waiting.set(request.id, resolve as (outcome: Outcome) => void));
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
