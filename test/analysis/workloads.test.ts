import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ruleIds } from '../../trace/analysis/findings/findings.ts';
import { scratchFolder } from '../support/environment.ts';
import { faultyWorkloads, findingsOfWorkload, workloadPath } from './run-workload.ts';

test('every rule has a workload', () => {
  expect([...new Set(faultyWorkloads.map(({ rule }) => rule))]).toEqual(ruleIds);
});

test.each(faultyWorkloads)('$name is found at its line, and not once it is fixed', async ({ rule, name }) => {
  const folder = scratchFolder();
  const lines = readFileSync(workloadPath(name), 'utf8').split('\n');
  const source = `${name}.mjs:${lines.findIndex((line) => line.endsWith('// at fault')) + 1}`;

  const findings = await findingsOfWorkload(name, ['faulty'], folder);
  expect(findings.find((finding) => finding.rule === rule)?.source?.slice(-source.length)).toBe(source);
  expect(await findingsOfWorkload(name, ['fixed'], folder)).toEqual([]);
});

test.each(['frames', 'training', 'warmUp', 'weights', 'pingPong'])(
  'a healthy program gets none: %s',
  async (program) => {
    expect(await findingsOfWorkload('healthy', [program], scratchFolder())).toEqual([]);
  },
);
