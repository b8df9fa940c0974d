import { decode, encode } from '@msgpack/msgpack';
import type { WebSocket } from 'ws';
import type { SocketMessage, SocketRequest } from '../protocol/types.ts';
import type { Session } from '../session/session.ts';

const INVALID_DATA = 1007;

/** Carries one page's requests to the session, and the replies and events back. */
export function connectSocket(socket: WebSocket, session: Session): void {
  const send = (message: SocketMessage): void => socket.send(encode(message));
  socket.on(
    'close',
    session.subscribe((event) => send({ event })),
  );
  // ws closes the socket itself, such as for a message past the limit.
  socket.on('error', () => {});
  socket.on('message', async (data: Buffer) => {
    try {
      const { id, method, params } = decode(data) as SocketRequest;
      send({ id, outcome: await session.request(method, params) });
    } catch {
      socket.close(INVALID_DATA, 'Not a request.');
    }
  });
}
