import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ruleIds } from '../../trace/analysis/findings/findings.ts';
import { scratchFolder } from '../support/environment.ts';
import { runWorkload, workloadPath } from './run-workload.ts';

test.each(ruleIds)('%s is found at its line, and not once it is fixed', async (rule) => {
  const folder = scratchFolder();
  const lines = readFileSync(workloadPath(rule), 'utf8').split('\n');
  const source = `${rule}.mjs:${lines.findIndex((line) => line.endsWith('// at fault')) + 1}`;

  const { findings } = await runWorkload(rule, 'faulty', folder);
  expect(findings.find((finding) => finding.rule === rule)?.source?.slice(-source.length)).toBe(source);
  const fixed = await runWorkload(rule, 'fixed', folder);
  expect(fixed.findings.map((finding) => finding.rule)).toEqual([]);
});
