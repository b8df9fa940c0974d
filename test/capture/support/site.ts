import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { build } from 'esbuild';
import { packageRoot } from '../../../main/package-paths.ts';

const TYPES: Record<string, string> = {
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.wasm': 'application/wasm',
};

async function contentOf(path: string): Promise<Uint8Array> {
  const file = join(packageRoot, path);
  if (path.startsWith('/node_modules/')) return readFile(file);
  const options = { bundle: true, format: 'esm', write: false, logLevel: 'silent' } as const;
  return (await build({ entryPoints: [file], ...options })).outputFiles[0].contents;
}

/** Serves `files` by path on loopback, and beside them the checkout's modules, bundled. */
export async function serveSite(files: Record<string, string> = {}, headers: Record<string, string> = {}) {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://localhost');
    requests.push(pathname);
    const content = files[pathname] ?? (await contentOf(pathname).catch(() => null));
    const type = TYPES[extname(pathname)] ?? 'text/html; charset=utf-8';
    response.writeHead(content === null ? 404 : 200, { 'content-type': type, ...headers }).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => {
    server.close();
    server.closeAllConnections();
  };
  return { origin: `http://localhost:${(server.address() as AddressInfo).port}`, requests, close };
}
