import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { limits } from '../../trace/model/limits.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { readAsset } from '../renderer-assets.ts';
import type { Session } from '../session/session.ts';
import { admittedPath, newToken } from './access.ts';
import { connectSocket } from './socket.ts';

export interface Server {
  /** Token included. */
  url: string;
  close(): void;
}

/** Serves the UI and a session on loopback. Whoever has the URL can run code as this user. */
export async function startServer(session: Session, port: number): Promise<Server> {
  const token = newToken();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes });

  const server = createServer(async (request, response) => {
    const path = admittedPath(request, token);
    if (path === null)
      return refuse(response, 403, 'Open the whole URL that Queuescope printed, with its token.');
    const asset = request.method === 'GET' ? await readAsset(path === '/' ? '/index.html' : path) : null;
    if (asset === null) return refuse(response, 404, 'Not found.');
    const body =
      path === '/' ? new TextDecoder().decode(asset.body).replaceAll('"./', `"/${token}/`) : asset.body;
    response.writeHead(200, { ...asset.headers, 'Cache-Control': 'no-store' }).end(body);
  });

  server.on('upgrade', (request, socket, head) => {
    if (admittedPath(request, token) === '/session') {
      sockets.handleUpgrade(request, socket, head, (webSocket) => connectSocket(webSocket, session));
    } else {
      socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
  });

  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new UserError(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(message);
}
