import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Avoidable, EdgeReason, NO_ROW } from '../../trace/model/kinds.ts';
import { TableWriter } from '../../trace/recording/table-writer.ts';
import { Access, HazardTracker, ResourceHistory } from '../../trace/rules/hazards.ts';
import { ReaderList } from '../../trace/rules/reader-list.ts';

function edgesOf(commands, judge?) {
  const hazards = new HazardTracker(judge);
  const edges = new TableWriter('edges');
  const histories = [0, 1, 2].map((resource) => new ResourceHistory(resource));
  commands.forEach(({ uses = [], after = [] }, row) => {
    for (const [resource, access, tag] of uses) hazards.use(histories[resource], access, tag);
    for (const earlier of after) hazards.after(earlier);
    hazards.finish(row, edges);
  });
  const { from, to, reason, resource, avoidable } = edges.columns;
  return Array.from({ length: edges.count }, (_, e) => [
    from[e],
    to[e],
    reason[e],
    resource[e],
    avoidable[e],
  ]);
}

test('a write follows the last writer and every reader since', () => {
  const [read, write] = [{ uses: [[1, Access.read]] }, { uses: [[1, Access.write]] }];
  expect(edgesOf([write, read, read, write, write])).toEqual([
    [0, 1, EdgeReason.readAfterWrite, 1, 0],
    [0, 2, EdgeReason.readAfterWrite, 1, 0],
    [0, 3, EdgeReason.writeAfterWrite, 1, 0],
    [1, 3, EdgeReason.writeAfterRead, 1, 0],
    [2, 3, EdgeReason.writeAfterRead, 1, 0],
    [3, 4, EdgeReason.writeAfterWrite, 1, 0],
  ]);
});

test('a pair gets one edge, with its strongest reason', () => {
  const first = {
    uses: [
      [0, Access.read],
      [2, Access.write],
    ],
  };
  const second = {
    uses: [
      [0, Access.write],
      [2, Access.read],
      [2, Access.write],
    ],
    after: [0],
  };
  expect(edgesOf([first, second, { after: [1, 1] }])).toEqual([
    [0, 1, EdgeReason.readAfterWrite, 2, 0],
    [1, 2, EdgeReason.explicit, NO_ROW, 0],
  ]);
});

test('an edge is avoidable only if each of its hazards is', () => {
  const judge = (_, earlierTag, laterTag) =>
    earlierTag === laterTag ? Avoidable.no : Avoidable.disjointRanges;
  const commands = [
    {
      uses: [
        [0, Access.write, 1],
        [1, Access.read, 7],
      ],
    },
    { uses: [[0, Access.read, 2]] },
    {
      uses: [
        [0, Access.read, 2],
        [1, Access.write, 7],
      ],
    },
  ];
  expect(edgesOf(commands, judge)).toEqual([
    [0, 1, EdgeReason.readAfterWrite, 0, Avoidable.disjointRanges],
    [0, 2, EdgeReason.writeAfterRead, 1, Avoidable.no],
  ]);
});

function drained(list: ReaderList) {
  const rows: number[] = [];
  list.drain({ visitReader: (row) => rows.push(row) });
  return rows;
}

test('a reader list gives back exactly its rows, whatever their pattern', () => {
  const phases = fc.array(
    fc.tuple(fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1 }), fc.nat(3000)),
  );
  const list = new ReaderList();
  const property = fc.property(phases, (loops) => {
    let row = 0;
    const rows = loops.flatMap(([gaps, length]) =>
      Array.from({ length }, (_, i) => (row += gaps[i % gaps.length])),
    );
    for (const added of rows) list.add(added);
    expect(drained(list).join()).toBe(rows.join());
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a loop that reads a buffer ten million times is kept in one run', () => {
  const list = new ReaderList();
  for (let step = 0; step < 5_000_000; step++) for (const offset of [3, 7]) list.add(20 * step + offset);
  expect(list['runs']).toHaveLength(1);
  let [count, last] = [0, 0];
  list.drain({ visitReader: (row) => ([count, last] = [count + 1, row]) });
  expect([count, last]).toEqual([10_000_000, 20 * 4_999_999 + 7]);
});
