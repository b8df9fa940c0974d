// Preloaded into every Node process and thread of a workload.
import Module, { createRequire, register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { nodeEntry } from '../package-paths.ts';
import { isLent } from './lent-packages.ts';

register(pathToFileURL(nodeEntry('lend-packages-hooks')));

// Node 20 has no public hook for require().
const loader = Module as unknown as { _resolveFilename(specifier: string, ...rest: unknown[]): string };
const resolveFilename = loader._resolveFilename;
let isLending = false;
loader._resolveFilename = (specifier, ...rest) => {
  if (!isLent(specifier) || isLending) return resolveFilename.call(loader, specifier, ...rest);
  try {
    return resolveFilename.call(loader, specifier, ...rest);
  } catch {
    isLending = true;
    return createRequire(import.meta.url).resolve(specifier);
  } finally {
    isLending = false;
  }
};
