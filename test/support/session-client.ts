import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode, encode } from '@msgpack/msgpack';
import { expect, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import type { Method, Outcome, Params, Replies, RunState, SocketMessage } from '../../main/protocol/types.ts';
import { startServed } from './app.ts';
import { scratchFolder } from './environment.ts';
import { traceOfBytes } from './traces.ts';

export const patiently = { timeout: 60_000, interval: 25 };

const socketUrl = (pageUrl: string) => pageUrl.replace('http:', 'ws:').replace('/?', '/session?');

/** A served session, spoken to as the page would. */
export async function connectToSession(home = scratchFolder()) {
  const server = await startServed({ home, env: { HOME: home, USERPROFILE: home } });
  onTestFinished(server.close);
  const socket = new WebSocket(socketUrl(server.url));
  await once(socket, 'open');

  const waiting: ((outcome: Outcome) => void)[] = [];
  socket.on('error', () => {});
  socket.on('message', (data: Buffer) => {
    const message = decode(data) as SocketMessage;
    if ('id' in message) waiting[message.id](message.outcome);
  });
  const send = (method: string, params: unknown) =>
    new Promise<Outcome>((resolve) => socket.send(encode({ id: waiting.push(resolve) - 1, method, params })));
  const ask = async <M extends Method>(method: M, params: Params<M>) => {
    const outcome = await send(method, params);
    if (!outcome.ok) throw new Error(outcome.message);
    return outcome.value as Replies[M];
  };

  const current = async () => (await ask('state', {})).current!;
  const run = async (workload: Params<'run'>['workload'], rerunOnSave = false) => {
    await ask('run', { workload, args: [], timing: 'kernel', adapter: 'auto', rerunOnSave });
    return current();
  };
  const runScript = (text: string, name = 'workload.mjs', rerunOnSave = false) => {
    writeFileSync(join(home, name), text);
    return run({ kind: 'script', path: join(home, name) }, rerunOnSave);
  };
  const settled = () =>
    vi.waitFor(async () => {
      const state = await current();
      expect(state.status).not.toMatch(/running|loading/);
      return state;
    }, patiently);
  const outputOf = async ({ id }: RunState) =>
    (await ask('output', { runId: id, fromChunk: 0 })).chunks.map(({ text }) => text).join('');
  const outputMatch = (state: RunState, pattern: RegExp) =>
    vi.waitUntil(async () => pattern.exec(await outputOf(state)), patiently);
  const traceOf = async ({ id }: RunState) => {
    const parts: Uint8Array[] = [];
    for (let offset = 0, done = false; !done; offset += parts.at(-1)!.length) {
      const reply = await ask('read', { runId: id, offset });
      parts.push(reply.bytes);
      done = reply.done;
    }
    return traceOfBytes(Buffer.concat(parts));
  };
  return {
    home,
    server,
    socket,
    send,
    ask,
    current,
    run,
    runScript,
    settled,
    outputOf,
    outputMatch,
    traceOf,
  };
}
