import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { WebSocket } from 'ws';
import { limits } from '../../trace/model/limits.ts';
import { runCli } from '../support/cli.ts';
import { connectToSession } from '../support/session-client.ts';

async function served() {
  const client = await connectToSession();
  const { port, hostname, searchParams } = new URL(client.server.url);
  /** Sends the path as written, where fetch would tidy it. */
  const http = async (path: string, headers = {}) => {
    const [response] = (await once(get({ host: hostname, port, path, headers }), 'response')) as [
      IncomingMessage,
    ];
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };
  const opensSocket = (path: string, headers = {}) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`ws://${hostname}:${port}${path}`, { headers });
      socket.on('error', () => resolve(false));
      socket.on('open', () => resolve(socket.close() === undefined));
    });
  return { ...client, port, hostname, token: searchParams.get('token')!, http, opensSocket };
}

describe('the server', () => {
  it('serves the page and its files on loopback to whoever has the token', async () => {
    const { http, opensSocket, token, hostname, port } = await served();
    expect(hostname).toBe('127.0.0.1');
    const page = await http(`/?token=${token}`);
    expect(page.headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");
    const script = await http(/src="(.+?)"/.exec(page.body)![1]);
    expect([script.status, script.headers['content-type']]).toEqual([200, 'text/javascript; charset=utf-8']);
    expect(await opensSocket(`/session?token=${token}`, { origin: `http://${hostname}:${port}` })).toBe(true);
  });

  it('refuses a missing or wrong token, a foreign Origin and a rebound Host', async () => {
    const { http, opensSocket, token, port } = await served();
    const attempts: [query: string, headers: object][] = [
      ['', {}],
      ['?token=', {}],
      [`?token=${'0'.repeat(token.length)}`, {}],
      [`?token=${token}`, { origin: 'http://elsewhere.example' }],
      [`?token=${token}`, { origin: 'http://127.0.0.1:1' }],
      [`?token=${token}`, { origin: 'null' }],
      [`?token=${token}`, { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` }],
      [`?token=${token}`, { host: `localhost.rebound.example:${port}` }],
    ];
    for (const [query, headers] of attempts) {
      expect((await http(`/${query}`, headers)).status).toBe(403);
      expect(await opensSocket(`/session${query}`, headers)).toBe(false);
    }
    expect((await http('/index.html')).status).toBe(403);
  });

  it('serves nothing outside its assets', async () => {
    const { http, token } = await served();
    for (const path of [
      '../node/cli.js',
      'assets/../../node/cli.js',
      'assets/..%2f..%2fnode%2fcli.js',
      'assets/..\\..\\node\\cli.js',
      'assets/',
    ]) {
      expect((await http(`/${token}/${path}`)).status).toBe(404);
    }
  });

  it('answers a malformed request with an error, and goes on', async () => {
    const { send, ask } = await served();
    expect(await send('constructor', {})).toEqual({ ok: false, message: 'There is no such request.' });
    expect(await send('read', { runId: 1, offset: -1 })).toEqual({
      ok: false,
      message: 'The parameters of read are not valid.',
    });
    expect(await send('exampleText', { id: '../gpu/index' })).toMatchObject({
      ok: false,
    });
    expect((await ask('state', {})).host).toBe('server');
  });

  it.each([
    ['that is no request', () => Uint8Array.of(0xc1), 1007],
    ['past the size limit', () => new Uint8Array(limits.messageBytes + 1), 1009],
  ])('closes a socket that sends a message %s, and goes on', async (_, message, code) => {
    const { socket, opensSocket, token } = await served();
    socket.send(message());
    expect((await once(socket, 'close'))[0]).toBe(code);
    expect(await opensSocket(`/session?token=${token}`)).toBe(true);
  });

  it('says when its port is taken', async () => {
    const { port } = await served();
    const second = await runCli(['serve', '--no-open', '--port', port]);
    expect(second).toMatchObject({
      status: 1,
      stderr: `Port ${port} is in use. Choose another with --port.\n`,
    });
  });
});
