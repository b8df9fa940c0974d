import { createRequire } from 'node:module';
import { join } from 'node:path';

export const tsc = join(createRequire(import.meta.url).resolve('typescript/package.json'), '../bin/tsc');
