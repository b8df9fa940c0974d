import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** Plain Node cannot read an Electron archive, so a packaged app keeps these files beside it. */
export const packageRoot = dirname(createRequire(import.meta.url).resolve('queuescope/package.json')).replace(
  /app\.asar$/,
  'app.asar.unpacked',
);

/** The bundle of `NAME.node-entry.ts`. */
export function nodeEntry(name: string): string {
  return join(packageRoot, 'dist/node', `${name}.js`);
}

/** The bundle of `NAME.page-entry.ts`. */
export function pageEntry(name: string): string {
  return join(packageRoot, 'dist/page', `${name}.js`);
}
