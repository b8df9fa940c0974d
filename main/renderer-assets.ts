import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { archiveRoot } from './package-paths.ts';

export interface Asset {
  body: Uint8Array<ArrayBuffer>;
  headers: Record<string, string>;
}

const contentTypes: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  // The editor and the charts set styles from code.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "worker-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const securityHeaders = {
  'Content-Security-Policy': contentSecurityPolicy,
  // These two isolate the page, which lets it share a trace's columns with its workers.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

/** The shape of every name that the build gives out. It cannot spell a path out of the folder. */
const ASSET_PATH = /^\/(index\.html|assets\/\w[\w.-]*)$/;

/** A file of the built UI, or null for any other path. */
export async function readAsset(pathname: string): Promise<Asset | null> {
  const contentType = contentTypes[extname(pathname)];
  if (!ASSET_PATH.test(pathname) || contentType === undefined) return null;
  const body = await readFile(join(archiveRoot, 'dist/renderer', pathname)).catch(() => null);
  return body && { body, headers: { ...securityHeaders, 'Content-Type': contentType } };
}
