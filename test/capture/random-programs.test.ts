import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CommandFlag, CommandKind } from '../../trace/model/kinds.ts';
import { scratchFolder, toolsFolder } from '../support/environment.ts';
import { rowsOf } from './support/rows.ts';
import { runCaptured } from './support/run-program.ts';

const step = fc.record({
  kind: fc.constantFrom(...Array(10).fill('dispatch'), 'copy', 'copy', 'clear', 'write', 'submit', 'wait'),
  targets: fc.shuffledSubarray([0, 1, 2, 3, 4, 5], { minLength: 2, maxLength: 3 }),
  ways: fc.array(fc.constantFrom('uniform', 'read', 'read', 'read', 'read', 'read', 'idle', 'write'), {
    minLength: 3,
    maxLength: 3,
  }),
  offset: fc.constantFrom(0, 256),
});
const programs = fc.sample(fc.array(step, { minLength: 40, maxLength: 40 }), {
  seed: 4,
  numRuns: 25,
  unbiased: true,
});
const program = { path: 'test/capture/programs/random.mjs', host: 'node', argument: { programs } };

/** For each command in queue order, the buffers that it reads and those that it is declared to write. */
const declaredUses = programs.flatMap((steps, index) =>
  steps.flatMap(({ kind, targets, ways }) => {
    const buffers = targets.map((target) => `${index} ${target}`);
    const isWritable = (_, at) => ways[at] === 'write' || ways[at] === 'idle';
    if (kind === 'dispatch') return { reads: buffers, writes: buffers.filter(isWritable) };
    if (kind === 'copy') return { reads: [buffers[0]], writes: [buffers[1]] };
    return kind === 'clear' || kind === 'write' ? { reads: [], writes: [buffers[0]] } : [];
  }),
);

test('edges are exactly those that a search back from each command finds', async () => {
  const expected = declaredUses.flatMap(({ reads, writes }, to) => {
    const sources = new Set();
    for (const buffer of [...reads, ...writes]) {
      for (let from = to - 1; from >= 0; from--) {
        const wrote = declaredUses[from].writes.includes(buffer);
        if (wrote || (writes.includes(buffer) && declaredUses[from].reads.includes(buffer)))
          sources.add(from);
        if (wrote) break;
      }
    }
    return [...sources].sort((a, b) => a - b).map((from) => `${from}>${to}`);
  });
  const { trace } = await runCaptured(program, 'off');
  expect(trace.errors).toEqual([]);
  expect(rowsOf(trace, 'edges').map(({ from, to }) => `${from}>${to}`)).toEqual(expected);
});

test.skipIf(!toolsFolder).each(['off', 'kernel'])(
  'modelled barriers are those that Dawn gives Vulkan, with timing %s',
  async (timing) => {
    const log = join(scratchFolder(), 'calls.txt');
    const { trace } = await runCaptured(program, timing, [join(toolsFolder, 'vulkan-log'), log]);
    const calls = readFileSync(log, 'utf8')
      .split('\n')
      .filter((call) => call !== 'compile');
    const followsBarrier = (at) => calls[at - 1].startsWith('barrier');
    const commands = rowsOf(trace, 'commands');
    const hasBarrier = ({ flags }) => Boolean(flags & CommandFlag.barrier);

    const kernels = commands.filter(({ kind }) => kind === CommandKind.kernel);
    const real = kernels.map(({ groupsX }) => followsBarrier(calls.lastIndexOf(`dispatch ${groupsX} 1 1`)));
    expect(kernels.map(hasBarrier)).toEqual(real);
    expect(real.filter((is) => is).length).toBeGreaterThan(100);
    expect(real.filter((is) => !is).length).toBeGreaterThan(50);
  },
);

test.skipIf(!toolsFolder)('so are those of textures, render passes and indirect arguments', async () => {
  const bit = fc.constantFrom(0, 1);
  const kind = fc.constantFrom(
    ...Array(6).fill('sample'),
    ...Array(3).fill('read'),
    'store',
    'copy',
    'download',
    'emptyCopy',
    'undrawn',
    'drawIndirect',
    'indirect',
  );
  const frameStep = fc.record({ kind, target: bit, level: bit, layer: bit, isWhole: fc.boolean() });
  const steps = fc.sample(frameStep, { seed: 5, numRuns: 600, unbiased: true });
  const log = join(scratchFolder(), 'calls.txt');
  const { trace } = await runCaptured(
    { path: 'test/capture/programs/random-frames.mjs', host: 'node', argument: { steps } },
    'off',
    [join(toolsFolder, 'vulkan-log'), log],
  );
  expect(trace.errors).toEqual([]);

  const describe = (hasBarrier, index) => `${index} ${steps[index].kind} ${hasBarrier}`;
  const callsBySteps = readFileSync(log, 'utf8').split(/^dispatch \d+ 2 1$/m, steps.length);
  const real = callsBySteps.map((calls) => calls.includes('barrier'));
  const modelled = rowsOf(trace, 'commands')
    .filter(({ groupsY }) => groupsY !== 2)
    .map(({ flags }) => Boolean(flags & CommandFlag.barrier));
  expect(modelled.map(describe)).toEqual(real.map(describe));
  expect(real.filter((is, index) => !is && steps[index].kind === 'sample').length).toBeGreaterThan(50);
});
