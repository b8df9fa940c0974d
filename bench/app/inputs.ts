import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

/** A PyTorch-shaped trace of exactly this many events, which lasts as long as `work` takes. */
export async function withKinetoTrace(
  tools: string,
  folder: string,
  events: number,
  work: (path: string) => Promise<void>,
): Promise<void> {
  const path = join(folder, `kineto-${events}.json`);
  execFileSync(process.execPath, [join(tools, 'gen-kineto.mjs'), String(events), path]);
  await work(path).finally(() => rmSync(path));
}
