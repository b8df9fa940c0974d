import { stat } from 'node:fs/promises';
import { basename, extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod/mini';
import { UserError } from '../../trace/model/user-error.ts';
import { nodeEntry } from '../package-paths.ts';

/** How to start one workload. */
export interface WorkloadCommand {
  title: string;
  argv: string[];
  /** A page's runner takes an IPC channel and loads no preload; anything else may start Node. */
  kind: 'program' | 'page';
}

function preload(entry: string): string {
  // A URL, because it has no spaces for NODE_OPTIONS to split at and works with drive letters.
  return `--import=${pathToFileURL(nodeEntry(entry))}`;
}

export function nodeOptions(): string {
  return [process.env.NODE_OPTIONS ?? '', preload('lend-packages'), preload('capture')].join(' ').trim();
}

export async function scriptCommand(node: string, path: string, args: string[]): Promise<WorkloadCommand> {
  if (!(await stat(path)).isFile()) throw new UserError(`${path} is a folder. Name a script in it.`);
  const loaders = /^\.[cm]?tsx?$/.test(extname(path)) ? [preload('load-typescript')] : [];
  return { title: basename(path), argv: [node, ...loaders, resolve(path), ...args], kind: 'program' };
}

export function programCommand(argv: string[]): WorkloadCommand {
  // Later arguments may hold secrets, and the title is stored.
  const subject = /^[\w./\\-]+$/.test(argv[1] ?? '') ? ` ${basename(argv[1])}` : '';
  return { title: basename(argv[0]) + subject, argv, kind: 'program' };
}

export function isPageUrl(target: string): boolean {
  return /^(https?|file):\/\//i.test(target);
}

export interface PageOptions {
  durationSeconds?: number;
  headless?: boolean;
}

export function pageCommand(node: string, url: string, options: PageOptions = {}): WorkloadCommand {
  if (!isPageUrl(url) || !z.url().safeParse(url).success)
    throw new UserError('A page needs a whole URL, such as http://localhost:5173.');
  const { protocol, host, pathname } = new URL(url);
  const argv = [node, nodeEntry('page-runner'), url];
  if (options.durationSeconds !== undefined) argv.push('--duration', String(options.durationSeconds));
  if (options.headless) argv.push('--headless');
  return { title: `${protocol}//${host}${pathname}`, argv, kind: 'page' };
}
