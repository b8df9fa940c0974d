// Preloaded into every Node process and thread of a workload.
import Module, { createRequire } from 'node:module';
import { resolve } from './lend-packages-hooks.node-entry.ts';
import { isLent } from './lent-packages.ts';
import { addResolveHook } from './resolve-hook.ts';

addResolveHook('lend-packages-hooks', resolve);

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
