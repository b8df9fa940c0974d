// Runs every *.bench.ts, each in a process of its own, or those whose names are given: npm run bench -- logs
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus, totalmem } from 'node:os';
import { join } from 'node:path';

const ENDING = '.bench.ts';
const asked = process.argv.slice(2);
const all = readdirSync('bench').flatMap((file) => (file.endsWith(ENDING) ? [file.replace(ENDING, '')] : []));

const memoryGiB = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus()[0].model}, ${cpus().length} cores, ${memoryGiB} GiB, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : all) {
  console.log(`\n### ${name}\n\n| Figure | Ours | Peer | Ratio | Target |\n|---|---|---|---|---|`);
  const script = join('bench', name + ENDING);
  const { status } = spawnSync(process.execPath, ['--import', 'tsx', script], { stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
