// Preloaded into a TypeScript workload, and inherited by its threads.
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import { register as registerRequire } from 'tsx/cjs/api';
import { register as registerImport } from 'tsx/esm/api';
import { nodeEntry } from '../package-paths.ts';

registerRequire();
registerImport();
register(pathToFileURL(nodeEntry('load-typescript-hooks')));
