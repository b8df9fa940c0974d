// Builds everything into dist/, or only the parts named: node, app, types.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { licencesOf } from './licences.ts';

/** Each file with this ending becomes a bundle named after it. */
function entries(ending: string): Record<string, string> {
  const files = ['cli', 'gpu', 'main'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  );
  return Object.fromEntries(files.filter((f) => f.endsWith(ending)).map((f) => [basename(f, ending), f]));
}

const parts: Record<string, () => Promise<void> | void> = {
  async node() {
    for (const folder of ['dist/node', 'dist/page']) rmSync(folder, { recursive: true, force: true });
    const { metafile } = await build({
      metafile: true,
      entryPoints: { index: 'gpu/index.ts', ...entries('.node-entry.ts') },
      outdir: 'dist/node',
      bundle: true,
      // Shared chunks give the library and the capture layer one recorder, and let the CLI load lazily.
      splitting: true,
      format: 'esm',
      platform: 'node',
      target: 'node20.19',
      external: ['webgpu', 'tsx', 'electron'],
      // Bundled CommonJS packages call require() for Node's own modules.
      banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    });
    writeFileSync('dist/node/LICENCES.md', licencesOf(Object.keys(metafile.inputs)));
    await build({
      entryPoints: entries('.page-entry.ts'),
      outdir: 'dist/page',
      bundle: true,
      target: 'es2022',
    });
  },
  async app() {
    const electronVite = await import('electron-vite');
    await electronVite.build({ logLevel: 'warn' });
  },
  types() {
    rmSync('dist/types', { recursive: true, force: true });
    execFileSync(
      process.execPath,
      ['node_modules/typescript/bin/tsc', '--project', 'gpu/tsconfig.types.json'],
      { stdio: 'inherit' },
    );
  },
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(parts)) await parts[name]();
