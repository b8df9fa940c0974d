// Preloaded into a TypeScript workload, and inherited by its threads.
import { register as registerRequire } from 'tsx/cjs/api';
import { register as registerImport } from 'tsx/esm/api';
import { resolve } from './load-typescript-hooks.node-entry.ts';
import { addResolveHook } from './resolve-hook.ts';

registerRequire();
registerImport();
addResolveHook('load-typescript-hooks', resolve);
