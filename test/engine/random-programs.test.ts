import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandNames, dependenciesOf, recordedEngine, rowsFlagged, rowsOf } from './recorded-engine.ts';
import { CommandFlag } from '../../trace/model/kinds.ts';
import { kernelsOf } from './kernels.mjs';

const SLOTS = 5;
const WORDS = 4;
const slot = fc.nat(SLOTS - 1);
const kinds = [
  'fill',
  'bump',
  'double',
  'mix',
  'fold',
  'loose',
  'copy',
  'clear',
  'write',
  'marker',
  'renew',
  'read',
];
const programs = fc.array(
  fc.record({
    kind: fc.constantFrom(...kinds),
    out: slot,
    inputs: fc.tuple(fc.nat(SLOTS - 2), fc.nat(SLOTS - 2)),
    k: fc.nat(1000),
    waitsFor: fc.option(fc.nat(), { freq: 2 }),
    gated: fc.nat(9).map((value) => value === 5),
  }),
  { minLength: 10, maxLength: 60, size: 'max' },
);

/** Runs the program on the engine and, step by step, on the CPU. Each command is told apart by its call's time. */
async function runBoth(program, options, useGates) {
  const { engine, trace } = await recordedEngine(options);
  const kernels = kernelsOf(engine);
  const fresh = () => ({ gpu: engine.buffer({ bytes: 4 * WORDS }), cpu: new Uint32Array(WORDS) });
  const slots = Array.from({ length: SLOTS }, fresh);
  const commands = [];
  const reads = [];
  const gates = [];
  const read = (from, waitFor = []) => {
    const expected = [...from.cpu];
    reads.push(engine.read(from.gpu, { waitFor }).then((got) => [[...new Uint32Array(got)], expected]));
  };

  for (const { kind, out: outSlot, inputs, k, waitsFor, gated } of program) {
    const out = slots[outSlot];
    const [a, b] = inputs.map((step) => slots[(outSlot + 1 + step) % SLOTS]);
    if (kind === 'renew') {
      engine.release(out.gpu);
      slots[outSlot] = fresh();
      continue;
    }
    const awaitable = commands.filter(({ event }) => event);
    const explicit =
      waitsFor !== null && awaitable.length > 0 ? [awaitable[waitsFor % awaitable.length]] : [];
    const waitFor = explicit.map(({ event }) => event);
    if (gated && useGates) waitFor.push(gates[gates.push(engine.userEvent()) - 1]);
    if (kind === 'marker' && waitFor.length === 0) continue;
    const run = (...bindings) => engine.run(kernels[kind], { bindings, workgroups: 1, waitFor });
    const value = Uint32Array.of(k);
    const [enqueue, reading, next] = {
      fill: [() => run(out.gpu, value), [], (i) => k + i],
      bump: [() => run(out.gpu), [out], (i) => Math.imul(out.cpu[i], 3) + 1],
      double: [() => run(a.gpu, out.gpu), [a], (i) => a.cpu[i] * 2],
      mix: [() => run(a.gpu, b.gpu, out.gpu, value), [a, b], (i) => a.cpu[i] * 31 + b.cpu[i] + k],
      fold: [() => run(a.gpu, out.gpu, value), [a, out], (i) => out.cpu[i] * 31 + a.cpu[i] + k],
      loose: [() => run(a.gpu, out.gpu), [a], (i) => a.cpu[i] ^ 5],
      copy: [() => engine.copy(a.gpu, out.gpu, { waitFor }), [a], (i) => a.cpu[i]],
      clear: [() => engine.clear(out.gpu, { waitFor }), [], () => 0],
      write: [() => engine.write(out.gpu, new Uint32Array(WORDS).fill(k), { waitFor }), [], () => k],
      marker: [() => engine.marker(waitFor), [], null],
      read: [() => read(out, waitFor), [out], null],
    }[kind];
    commands.push({ event: enqueue(), reading, written: next && out, explicit });
    value[0] = 0xdead;
    if (next) out.cpu = out.cpu.map((_, i) => next(i));
  }
  for (const from of slots)
    commands.push({ event: read(from), reading: [from], written: null, explicit: [] });
  for (const gate of gates.toReversed()) gate.complete();
  const results = await Promise.all(reads);
  await engine.close();
  return { commands, results, trace: trace() };
}

/** By the definition: an earlier use conflicts, and no write to that buffer lies between the two. */
function trueDependencies(commands, index) {
  const { reading, written, explicit } = commands[index];
  const found = new Set(explicit.map((command) => commands.indexOf(command)));
  for (const buffer of new Set([...reading, ...(written ? [written] : [])])) {
    for (let earlier = index - 1; earlier >= 0; earlier--) {
      const isWriter = commands[earlier].written === buffer;
      if (isWriter || (buffer === written && commands[earlier].reading.includes(buffer))) found.add(earlier);
      if (isWriter) break;
    }
  }
  return [...found].sort((x, y) => x - y);
}

const cases = [
  ['in-order', {}],
  ['out-of-order', {}],
  ['waves', {}],
  ['in-order', { timing: 'pass' }, 'user events'],
  ['out-of-order', { inFlightLimit: 3, bindGroupCacheCapacity: 2, poolBytes: 0 }, 'user events'],
  ['waves', { timing: 'kernel', inFlightLimit: 5 }, 'user events'],
];

test.each(cases)(
  'random programs match the CPU, with exactly the true dependencies: %s %j',
  async (order, options, gates) => {
    const property = fc.asyncProperty(programs, async (program) => {
      const { commands, results, trace } = await runBoth(
        program,
        { order, ...options },
        gates === 'user events',
      );
      for (const [got, expected] of results) expect(got).toEqual(expected);

      const rows = rowsOf(trace.commands);
      const { launch, stamp } = trace.commands;
      const inProgramOrder = rows.toSorted((x, y) => launch[x] - launch[y]);
      expect(commandNames(trace)).toHaveLength(commands.length);
      const depths = [];
      inProgramOrder.forEach((row, index) => {
        const expected = trueDependencies(commands, index);
        const found = dependenciesOf(trace, row).map((from) => inProgramOrder.indexOf(from));
        expect(found.sort((x, y) => x - y)).toEqual(expected);
        depths[index] = 1 + Math.max(0, ...expected.map((earlier) => depths[earlier]));
      });

      let lastBarrier = 0;
      const needed = rows.filter((row) => {
        const needsOne = dependenciesOf(trace, row).some((from) => stamp[from] > lastBarrier);
        if (needsOne) lastBarrier = stamp[row] - 0.5;
        return needsOne;
      });
      const issued = rowsFlagged(trace, CommandFlag.barrier);
      expect(issued).toEqual(order === 'in-order' ? [] : needed);
      expect(stamp[rows.at(-1)]).toBe(rows.length + issued.length);
      if (order === 'waves') expect(issued).toHaveLength(Math.max(...depths) - 1);
      else if (gates !== 'user events') expect(inProgramOrder).toEqual(rows);
    });
    await fc.assert(property, { seed: 2027, numRuns: 15 });
  },
);
