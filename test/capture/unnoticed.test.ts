import { describe, expect, test } from 'vitest';
import { CommandFlag, SpanKind } from '../../trace/model/kinds.ts';
import { describeCommands, describeEdges, kernelsOf, rowsOf } from './support/rows.ts';
import { runBare, runCaptured } from './support/run-program.ts';

describe.each(['node', 'page'])('in %s', (host) => {
  // More than one query set holds.
  const repeats = 2500;
  const passState = { path: 'test/capture/programs/pass-state.mjs', host, argument: { repeats } };
  let bare;

  test.each(['kernel', 'pass', 'off'])(
    'a pass keeps its state and its own queries, timed by %s',
    async (timing) => {
      bare ??= await runBare(passState);
      const { result, trace } = await runCaptured(passState, timing);
      expect(result.seen).toEqual(bare.seen);
      expect(trace.errors).toEqual([]);
      expect(trace.info).toMatchObject({ timing, barriers: 'modelled', adapter: { backend: 'vulkan' } });

      const kernels = kernelsOf(trace);
      expect(kernels).toHaveLength(repeats + 3);
      expect(kernels.filter(({ flags }) => flags & CommandFlag.startsPass)).toHaveLength(1);
      const timed = kernels.filter(({ durationUs }) => durationUs >= 0);
      expect(timed).toHaveLength({ kernel: kernels.length, pass: 1, off: 0 }[timing]);
      expect(Boolean(kernels[0].flags & CommandFlag.timesWholePass)).toBe(timing === 'pass');
      if (timing === 'kernel') {
        const spanUs = timed.at(-1).startUs + timed.at(-1).durationUs - timed[0].startUs;
        expect(result.ownPassUs).toBeGreaterThanOrEqual(spanUs - 1);
        expect(timed[0].startUs).toBeGreaterThanOrEqual(timed[0].enqueueUs - 1);
      }

      expect(kernels.slice(0, 3).map(({ detail }) => JSON.parse(detail))).toEqual([
        { debugGroup: 'frame' },
        { debugGroup: 'frame › layer' },
        { debugGroup: 'frame › layer', indirect: true },
      ]);
      const labels = rowsOf(trace, 'spans').filter(({ kind }) => kind >= SpanKind.annotation);
      expect(labels.map(({ name }) => name)).toEqual(['halfway', 'layer', 'frame']);
      expect(describeEdges(trace)).toContain('writeBuffer > mix: readAfterWrite on sizes');
      // Only the dispatches after the second setBindGroup read what the last upload wrote.
      const onTerms = describeEdges(trace).filter((edge) => edge.includes('mix: readAfterWrite on terms'));
      expect(onTerms.slice(0, 3).map((edge) => edge.endsWith('(disjointRanges)'))).toEqual([
        true,
        true,
        false,
      ]);
    },
  );

  test('invalid and unusual calls end as they do without capture', async () => {
    const program = { path: 'test/capture/programs/mistakes.mjs', host };
    const expected = await runBare(program);
    expect(Object.values(expected).filter(({ error }) => error).length).toBeGreaterThan(15);
    for (const timing of ['kernel', 'pass']) {
      const { result, trace } = await runCaptured(program, timing);
      expect(result).toEqual(expected);
      expect(trace.lacks).toEqual([]);
      expect(trace.errors.map(({ message }) => message)).toContain(expected.tooManyGroups.error.trim());
      expect(trace.errors.filter(({ message }) => message.includes('queuescope'))).toEqual([]);
      if (host === 'node') continue;
      expect(describeEdges(trace).join()).toContain('> from iterators: readAfterWrite on counter');
      expect(describeCommands(trace).filter((command) => command === 'clear clearBuffer 1024')).toHaveLength(
        2,
      );
    }
  });
});
