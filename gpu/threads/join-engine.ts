import { MessagePort, receiveMessageOnPort, workerData } from 'node:worker_threads';
import { UserError } from '../../trace/model/user-error.ts';
import { Engine } from '../engine/engine.ts';
import type { Invitation } from './messages.ts';
import type { EngineWorkerData } from './start-worker.ts';
import { WorkerLink } from './worker-link.ts';

/**
 * On a worker, gives the engine that started it, and the data passed to `startWorker`.
 * A worker started in another way passes the port that it got from `engine.share()`.
 */
export async function joinEngine<Data = unknown>(
  port?: MessagePort,
): Promise<{ engine: Engine; data: Data }> {
  const started = workerData as Partial<EngineWorkerData> | null;
  const given = port ?? started?.queuescopePort;
  const invitation =
    given instanceof MessagePort ? (receiveMessageOnPort(given)?.message as Invitation) : undefined;
  if (given === undefined || invitation?.ring === undefined) {
    throw new UserError(
      'joinEngine works once, in a worker from engine.startWorker() or with a port from engine.share().',
    );
  }
  const engine = new Engine(new WorkerLink(given, invitation));
  // Its caches close here, while their `dispose` can still run. Its commands go on without it.
  process.once('exit', () => void engine.close().catch(() => {}));
  return { engine, data: (port === undefined ? started?.data : workerData) as Data };
}
