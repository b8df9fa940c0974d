import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packageRoot } from '../../main/package-paths.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';

const pages = [
  'README.md',
  ...readdirSync(join(packageRoot, 'docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const textOf = (page: string) => readFileSync(join(packageRoot, page), 'utf8');

const anchorsOf = (page: string) =>
  [...textOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

describe.each(pages)('%s', (page) => {
  const text = textOf(page);

  it('links only to what exists', () => {
    const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(
      ([, path, anchor]) => {
        const target = path === '' ? page : join(dirname(page), path);
        return (
          !existsSync(join(packageRoot, target)) ||
          (anchor !== undefined && !anchorsOf(target).includes(anchor))
        );
      },
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  // A block marked "ts fragment" is part of a script, and is not run.
  const samples = [...text.matchAll(/^```(ts|js)\n([^]*?)^```$/gm)].map(
    ({ 1: language, 2: code, index }) => ({
      line: text.slice(0, index).split('\n').length,
      file: language === 'ts' ? 'sample.ts' : 'sample.mjs',
      code,
    }),
  );
  it.each(samples)('has a sample at line $line that runs', async ({ file, code }) => {
    const cwd = scratchFolder();
    // As in a project that has installed the libraries that the sample profiles.
    symlinkSync(join(packageRoot, 'node_modules'), join(cwd, 'node_modules'), 'junction');
    writeFileSync(join(cwd, file), code);
    const { status, stderr } = await runCli(['record', file, '-o', 'sample.qscope'], { cwd });
    expect(status, stderr).toBe(0);
  });
});

it('docs/cli.md names every command and option', async () => {
  const { stdout: overview } = await runCli(['--help']);
  const commands = [...overview.split('Commands:')[1].matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name);
  expect(commands).toContain('record');
  const helps = await Promise.all(commands.map((name) => runCli([name, '--help'])));
  const options = helps.flatMap(({ stdout }) => stdout.match(/--[a-z-]{2,}/g) ?? []);
  const manual = textOf('docs/cli.md');
  expect([...commands, ...options].filter((word) => !manual.includes(word))).toEqual([]);
});
