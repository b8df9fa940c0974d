import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { nodeEntry } from '../../main/package-paths.ts';

/** Runs the built CLI to its end. */
export async function runCli(args: string[], options: SpawnOptions & { input?: Uint8Array } = {}) {
  const child = spawn(process.execPath, [nodeEntry('cli'), ...args], options);
  child.stdin!.end(options.input);
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout!),
    text(child.stderr!),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status, signal };
}
