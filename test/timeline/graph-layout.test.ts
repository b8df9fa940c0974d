import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, MOST_COMMANDS } from '../../renderer/graph/excerpt.ts';
import { layOut } from '../../renderer/graph/lay-out.ts';
import { NODE } from '../../renderer/graph/picture.ts';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { traceFrom } from '../support/traces.ts';

const command = fc.record({
  barrier: fc.boolean(),
  back: fc.uniqueArray(fc.integer({ min: 1, max: 9 }), { maxLength: 3 }),
});

function traceOf(commands: { barrier: boolean; back: number[] }[]) {
  return traceFrom((writer) => {
    const track = writer.addTrack(TrackKind.queue, 'queue', '');
    for (const { barrier, back } of commands) {
      const to = writer.commands.append({ track, flags: barrier ? CommandFlag.barrier : 0 });
      for (const distance of back) if (distance <= to) writer.edges.append({ from: to - distance, to });
    }
  });
}

test('edges point right, barriers part the bands, nodes keep apart, and every edge is drawn or counted', () => {
  fc.assert(
    fc.property(
      fc.array(command, { minLength: 30, maxLength: 60 }),
      fc.nat(29),
      fc.nat(3),
      (list, row, hops) => {
        const trace = traceOf(list);
        const subject =
          hops === 0
            ? { kind: 'stretch', first: row, end: row + 20 }
            : { kind: 'neighbourhood', command: row, hops };
        const { commands, edges, barriers } = layOut(trace, excerptOf(trace, subject));
        const [from, to] = [trace.edges.from, trace.edges.to].map((ends) => [
          ...ends.subarray(0, trace.edges.count),
        ]);
        const xOf = (wanted: number) => commands.find((placed) => placed.row === wanted)!.x;
        for (const { edge } of edges) expect(xOf(to[edge])).toBeGreaterThan(xOf(from[edge]));

        for (const [at, placed] of commands.entries()) {
          const issued = list.slice(commands[0].row, placed.row + 1).filter(({ barrier }) => barrier).length;
          expect(barriers.reduce((sum, { x, count }) => sum + (x < placed.x ? count : 0), 0)).toBe(issued);
          const overlaps = ({ x, y }) =>
            Math.abs(x - placed.x) < NODE.width && Math.abs(y - placed.y) < NODE.height;
          expect(commands.slice(0, at).some(overlaps)).toBe(false);
          for (const [ends, hidden] of [
            [to, placed.hiddenIn],
            [from, placed.hiddenOut],
          ] as const) {
            const drawn = edges.filter(({ edge }) => ends[edge] === placed.row).length;
            expect(drawn + hidden).toBe(ends.filter((end) => end === placed.row).length);
          }
        }
      },
    ),
    { seed: 3, numRuns: 60 },
  );
});

test('a command that 100,000 others wait on gets a small picture that says so', () => {
  const trace = traceOf(
    Array.from({ length: 100_001 }, (_, row) => ({ barrier: row === 1, back: [row || 1] })),
  );
  const { commands, edges } = layOut(trace, excerptOf(trace, { kind: 'neighbourhood', command: 0, hops: 3 }));
  expect(commands.length).toBeLessThanOrEqual(MOST_COMMANDS);
  expect(commands[0].hiddenOut + edges.length).toBe(100_000);
});
