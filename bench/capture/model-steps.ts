import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { runBare, runCaptured } from '../../test/capture/support/run-program.ts';
import type { Contender } from './turns.ts';

/** A real model in a process of its own. A turn gives the microseconds of wall time for one of its warm steps. */
export async function startModel(name: string, mode: 'bare' | 'captured' | 'profiled'): Promise<Contender> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const argument = { name, isProfiled: mode === 'profiled', port: (server.address() as AddressInfo).port };
  const program = { path: 'test/capture/programs/model-steps.mjs', host: 'node', argument } as const;
  const ended = mode === 'captured' ? runCaptured(program) : runBare(program);
  const [socket]: Socket[] = await Promise.race([once(server, 'connection'), ended]).finally(() =>
    server.close(),
  );
  return {
    async takeTurn() {
      socket.write('.');
      return Number(await Promise.race([once(socket, 'data'), ended]));
    },
    close() {
      socket.end();
      return ended;
    },
  };
}
