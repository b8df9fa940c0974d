import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { nodeEntry } from '../../main/package-paths.ts';
import { median } from '../harness.ts';

export interface Load {
  loadMs: number;
  peakRssMB: number;
  events: number;
  kernels: number;
}

export function runNode(args: string[], env: NodeJS.ProcessEnv = {}): string {
  const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  return execFileSync(process.execPath, args, {
    ...options,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

const lastJsonLine = (output: string): Load => JSON.parse(output.trim().split('\n').at(-1)!) as Load;

/** The run whose time is the median. */
export function middleRun(runs: number, measure: () => Load): Load {
  const loads = Array.from({ length: runs }, measure);
  const middleMs = median(loads.map(({ loadMs }) => loadMs));
  return loads.find(({ loadMs }) => loadMs === middleMs)!;
}

/** Bundled as the product is, so that no loader's time or memory counts. */
export function ourLoader(folder: string): (path: string) => Load {
  const outfile = join(folder, 'load-ours.mjs');
  buildSync({
    entryPoints: [join(import.meta.dirname, 'load-ours.ts')],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
  });
  return (path) => lastJsonLine(runNode([outfile, path]));
}

/** A whole command, from the start of its process to the end. */
export function runCli(folder: string, args: string[]): Load {
  const usage = join(folder, 'usage.txt');
  const noteUsage = `import{writeFileSync}from'node:fs';process.on('exit',()=>writeFileSync(process.env.USAGE_FILE,String(process.resourceUsage().maxRSS)))`;
  const startMs = performance.now();
  runNode(['--import', `data:text/javascript,${noteUsage}`, nodeEntry('cli'), ...args], {
    USAGE_FILE: usage,
  });
  const loadMs = performance.now() - startMs;
  return { loadMs, peakRssMB: Number(readFileSync(usage, 'utf8')) / 1024, events: NaN, kernels: NaN };
}

/** Null if the peer cannot be had, or fails on the file. */
function peer(args: string[]): Load | null {
  try {
    return lastJsonLine(runNode(args));
  } catch {
    return null;
  }
}

export const loadInPerfetto = (tools: string, path: string): Load | null =>
  peer([join(tools, 'perfetto-load.mjs'), path]);

export const loadInDevTools = (path: string): Load | null =>
  peer(['--max-old-space-size=8192', join(import.meta.dirname, 'load-devtools.mjs'), path]);
