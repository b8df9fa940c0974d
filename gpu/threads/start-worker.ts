import { type MessagePort, Worker, type WorkerOptions } from 'node:worker_threads';
import type { QueueLink } from '../engine/queue-link.ts';

export interface EngineWorkerData {
  queuescopePort: MessagePort;
  data: unknown;
}

export function startWorker(
  link: QueueLink,
  script: string | URL,
  data: unknown,
  options: WorkerOptions,
): Worker {
  const { port: queuescopePort, disconnect } = link.share(options.name ?? '');
  try {
    const worker = new Worker(
      typeof script === 'string' && script.startsWith('file:') ? new URL(script) : script,
      {
        ...options,
        workerData: { queuescopePort, data } satisfies EngineWorkerData,
        transferList: [queuescopePort, ...(options.transferList ?? [])],
      },
    );
    // Ahead of the program's own listeners, which may count on the worker's cache entries being freed.
    return worker.once('exit', disconnect);
  } catch (error) {
    queuescopePort.close();
    throw error;
  }
}
