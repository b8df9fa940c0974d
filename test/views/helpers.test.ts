import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinArguments, splitArguments } from '../../renderer/actions/arguments.ts';
import { logarithmicTicks, ticksCovering, ticksWithin } from '../../renderer/charts/ticks.ts';
import { arrangeRows, type Column, tableAsText } from '../../renderer/components/table-model.ts';
import { recordFields } from '../../renderer/inspector/record-fields.ts';
import { shortName } from '../../trace/format/short-name.ts';

type Row = [name: string, us: number | null];
const columns: Column<Row>[] = [
  { title: 'Name', value: (row) => row[0] },
  { title: 'Time', unit: 'us', value: (row) => row[1] },
];

test('arguments split at spaces outside quotes, and any list survives the form', () => {
  expect(splitArguments(`--size 3 --name="a b" C:\\data\\x '' it's`)).toEqual([
    '--size',
    '3',
    '--name=a b',
    'C:\\data\\x',
    '',
    "it's",
  ]);
  const argument = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\') });
  fc.assert(
    fc.property(fc.array(argument), (args) => void expect(splitArguments(joinArguments(args))).toEqual(args)),
    { seed: 1 },
  );
});

test('unknown values sort last both ways', () => {
  const rows: Row[] = [
    ['a', null],
    ['b', 2],
    ['c', 10],
  ];
  const order = (descending: boolean) =>
    arrangeRows(rows, columns, '', { title: 'Time', descending }).map(([name]) => name);
  expect([order(false), order(true)]).toEqual([
    ['b', 'c', 'a'],
    ['c', 'b', 'a'],
  ]);
});

test('text sorts as it is shown, whatever its case, with its numbers in order', () => {
  const names = ['void z::conv<float>(int)', 'layer10', 'Relu', 'layer2', 'add'];
  const column: Column<string> = { title: 'Name', value: (name) => name, sortBy: shortName };
  expect(arrangeRows(names, [column], '', { title: 'Name', descending: false }).map(shortName)).toEqual([
    'add',
    'conv',
    'layer2',
    'layer10',
    'Relu',
  ]);
});

test('a copied table holds no formula, open quote or stray separator, and numbers stay numbers', () => {
  const rows: Row[] = [
    [' +1', -2],
    ['"a', null],
    ['b\r\n=c', 0.1 + 0.2],
    ['@d', 0],
  ];
  expect(tableAsText(rows, columns)).toBe(`Name\tTime (µs)\n' +1\t-2\n'"a\t\nb =c\t0.3\n'@d\t0`);
});

test('ticks are round in their unit', () => {
  expect(ticksWithin(130, 990, 5, 'us')).toEqual([200, 400, 600, 800]);
  expect(logarithmicTicks(2, 400, 5)).toEqual([3, 10, 30, 100, 300]);
  expect(ticksCovering(2, 4, 'count')).toEqual([0, 1, 2]);
  expect(ticksCovering(3000, 4, 'bytes')).toEqual([0, 1024, 2048, 3072]);
});

test("a record's long numbers are shown as written", () => {
  expect(recordFields('{"ts":1712345678901234.567,"args":{"note":"12345678901234567 \\"x\\""}}')).toEqual([
    ['note', '12345678901234567 "x"'],
    ['ts', '1712345678901234.567'],
  ]);
  expect(recordFields('onednn_verbose,exec')).toBeNull();
});
