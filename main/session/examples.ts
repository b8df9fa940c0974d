import { readdir, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { UserError } from '../../trace/model/user-error.ts';
import { packageRoot } from '../package-paths.ts';
import type { Example } from '../protocol/types.ts';

export const DEMO_ID = 'demo';
const folder = join(packageRoot, 'examples');

/** An example's opening comment is its title, then its description. */
export async function listExamples(): Promise<Example[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith('.ts'));
  const examples = await Promise.all(
    files.map(async (file): Promise<Example> => {
      const comment = /^(?:\/\/.*\r?\n)*/.exec(await readFile(join(folder, file), 'utf8'))?.[0] ?? '';
      const [title, ...description] = comment.split('\n').map((line) => line.slice(2).trim());
      return { id: basename(file, '.ts'), title, description: description.join(' ').trim() };
    }),
  );
  return examples.sort((a, b) => Number(b.id === DEMO_ID) - Number(a.id === DEMO_ID));
}

export function examplePath(id: string): string {
  if (!/^[\w-]+$/.test(id)) throw new UserError(`There is no example called ${id}.`);
  return join(folder, `${id}.ts`);
}
