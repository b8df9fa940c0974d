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

test('edges point right, barriers part the bands, nodes and edges keep apart, and every edge is drawn or counted', () => {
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
        const { commands, edges, barriers } = layOut(excerptOf(trace, subject));
        const [from, to] = [trace.edges.from, trace.edges.to].map((ends) => [
          ...ends.subarray(0, trace.edges.count),
        ]);
        const xOf = (wanted: number) => commands.find((placed) => placed.row === wanted)!.x;
        for (const { edge } of edges) expect(xOf(to[edge])).toBeGreaterThan(xOf(from[edge]));
        for (const edge of edges) {
          const passed = commands.filter(({ x }) => x > edge.from.x && x < edge.to.x);
          expect(passed.some(({ y }) => Math.abs(y - edge.y) < NODE.height)).toBe(false);
          const sharing = edges.filter(
            (other) => other.y === edge.y && other.from.x < edge.to.x && edge.from.x < other.to.x,
          );
          expect(sharing).toEqual([edge]);
        }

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
  const { commands, edges } = layOut(excerptOf(trace, { kind: 'neighbourhood', command: 0, hops: 3 }));
  expect(commands.length).toBeLessThanOrEqual(40);
  expect(commands[0].hiddenOut + edges.length).toBe(100_000);
});

test('a whole page of commands is laid out: a chain in one line, and independent ones in low columns', () => {
  const pictureOf = (back: number[]) => {
    const trace = traceOf(Array.from({ length: MOST_COMMANDS }, () => ({ barrier: false, back })));
    return layOut(excerptOf(trace, { kind: 'stretch', first: 0, end: MOST_COMMANDS }));
  };
  const chain = pictureOf([1]);
  expect(chain.edges).toHaveLength(MOST_COMMANDS - 1);
  expect(new Set([...chain.commands, ...chain.edges].map(({ y }) => y)).size).toBe(1);
  const independent = pictureOf([]);
  expect(new Set(independent.commands.map(({ x, y }) => `${x} ${y}`)).size).toBe(MOST_COMMANDS);
  expect(independent.height).toBeLessThan(1000);
});
