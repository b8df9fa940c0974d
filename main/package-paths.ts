import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The package's folder, which in a packaged app is Electron's archive. */
export const archiveRoot = dirname(createRequire(import.meta.url).resolve('queuescope/package.json'));

/** Plain Node cannot read that archive, so a packaged app keeps what it needs beside it. */
export const packageRoot = archiveRoot.replace(/app\.asar$/, 'app.asar.unpacked');

/** The bundle of `NAME.node-entry.ts`. */
export function nodeEntry(name: string): string {
  return join(packageRoot, 'dist/node', `${name}.js`);
}

/** The bundle of `NAME.page-entry.ts`. */
export function pageEntry(name: string): string {
  return join(packageRoot, 'dist/page', `${name}.js`);
}
