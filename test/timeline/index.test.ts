import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LanePixels, NO_EVENT } from '../../renderer/timeline/draw/lane-pixels.ts';
import { intervalOf, scopeOf } from '../../renderer/timeline/index/axis.ts';
import { BandBuilder } from '../../renderer/timeline/index/band-builder.ts';
import { Indexer } from '../../renderer/timeline/index/indexer.ts';
import { Lane } from '../../renderer/timeline/index/lane.ts';
import { stampedRow } from '../../renderer/timeline/index/marks.ts';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { traceFrom } from '../support/traces.ts';
import { writeSample } from './sample.ts';

const seeded = { seed: 7, numRuns: 150 };
const events = fc.array(fc.record({ start: fc.nat(2000), length: fc.nat(60), endsBatch: fc.boolean() }), {
  minLength: 1,
  maxLength: 400,
  size: 'max',
});
const isMarked = (row: number) => row % 3 === 0;

function lanesOf(list, inBatches: boolean) {
  const builder = new BandBuilder('spans', 0);
  for (const [row, { start, length, endsBatch }] of list.entries()) {
    builder.add(row, start, start + length, length);
    if (inBatches && endsBatch) builder.commit(isMarked);
  }
  return builder.commit(isMarked).lanes.map((lane) => new Lane(lane));
}

const rowsOf = (lane) => [...new Lane(lane).row.subarray(0, lane.count)];
const bandOf = (index, kind: string) => index.bands.find((band) => band.kind === kind);

test('lanes hold every event once, without overlap, however the events arrive', () => {
  fc.assert(
    fc.property(events, (list) => {
      const lanes = lanesOf(list, true);
      expect(lanes.map(rowsOf)).toEqual(lanesOf(list, false).map(rowsOf));
      expect(lanes.flatMap(rowsOf).sort((a, b) => a - b)).toEqual([...list.keys()]);
      for (const lane of lanes) {
        const own = rowsOf(lane).map((row) => list[row]);
        expect(
          own.every((event, at) => at === 0 || event.start >= own[at - 1].start + own[at - 1].length),
        ).toBe(true);
        expect(lane.busy[lane.root]).toBe(own.reduce((sum, event) => sum + event.length, 0));
      }
    }),
    seeded,
  );
});

test('a span that is logged after its children still goes above them', () => {
  const list = [
    [20, 5],
    [10, 20],
    [40, 10],
    [0, 100],
  ].map(([start, length]) => ({ start, length, endsBatch: true }));
  expect(lanesOf(list, true).map(rowsOf)).toEqual([[3], [1, 2], [0]]);
});

test('marked events are counted and found as a scan would', () => {
  fc.assert(
    fc.property(events, (list) => {
      for (const lane of lanesOf(list, true)) {
        const places = rowsOf(lane).flatMap((row, place) => (isMarked(row) ? [place] : []));
        expect([...places.keys(), places.length].map((rank) => lane.markedAt(rank))).toEqual([...places, -1]);
        expect([...places, lane.count].map((place) => lane.markedBefore(place))).toEqual([
          ...places.keys(),
          places.length,
        ]);
      }
    }),
    seeded,
  );
});

test('at any zoom, every event in view lights a pixel, and no pixel is lit far from an event', () => {
  const WIDTH = 100;
  fc.assert(
    fc.property(events, fc.nat(2000), fc.integer({ min: 1, max: 20_000 }), (list, start, length) => {
      const [lane] = lanesOf(list, true);
      const pixels = new LanePixels();
      pixels.clear({ start, end: start + length }, WIDTH, 1, Infinity);
      pixels.add(lane);
      const toPixel = (x: number) => ((x - start) / length) * WIDTH;
      const boxes = rowsOf(lane).map((row) => [
        toPixel(list[row].start),
        toPixel(list[row].start + list[row].length),
      ]);
      const lit = [...pixels.row.keys()].filter((pixel) => pixels.row[pixel] !== NO_EVENT);
      const isNear = (pixel: number, [left, right]: number[]) => pixel > left - 2 && pixel < right + 1;
      const inView = boxes.filter(([left, right]) => right > 2 && left < WIDTH - 1);
      expect(inView.every((box) => lit.some((pixel) => isNear(pixel, box)))).toBe(true);
      expect(lit.every((pixel) => boxes.some((box) => isNear(pixel, box)))).toBe(true);
    }),
    seeded,
  );
});

test('drawing reads no more of a million events than of ten thousand', () => {
  const readsFor = (count: number, length = 0.5) => {
    const builder = new BandBuilder('byName', 0);
    for (let row = 0; row < count; row++) builder.add(row, row, row + length, length);
    const lane = new Lane(builder.commit(null).lanes[0]);
    let reads = 0;
    const counting = Object.create(lane, { end: { get: () => (reads++, lane.end) } });
    const pixels = new LanePixels();
    pixels.clear({ start: 0, end: count }, 1000, 1, Infinity);
    pixels.add(counting);
    expect(pixels.cover[500]).toBeCloseTo(Math.min(1, length), 1);
    return reads;
  };
  expect(readsFor(10_000)).toBeLessThan(6000);
  expect(readsFor(1_000_000)).toBeLessThan(6000);
  expect(readsFor(1_000_000, 100_000)).toBeLessThan(30_000);
});

test('commands appear once, when their late times do', () => {
  const store = new TraceStore();
  const indexer = new Indexer();
  const shown: number[] = [];
  const writer = new TraceWriter((batch) => {
    store.append(batch);
    const index = indexer.update(store.trace, null);
    expect(index.axis.kind).toBe('time');
    shown.push(bandOf(index, 'commands')?.lanes[0].count ?? 0);
  });
  writeSample(writer);
  writer.flush();
  expect(shown).toEqual([0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50]);
  expect(indexer.totals({ start: 1200, end: 1550 })!.commands).toMatchObject({
    count: 3,
    timeUs: 250,
    byName: [
      { firstRow: 6, timeUs: 100 },
      { firstRow: 7, timeUs: 100 },
      { firstRow: 8, timeUs: 50 },
    ],
  });
});

test('where events overlap in one lane, the pointer still finds the one that is drawn', () => {
  fc.assert(
    fc.property(events, fc.nat(2100), (list, x) => {
      const builder = new BandBuilder('byName', 0);
      for (const [row, { start, length }] of list.entries()) builder.add(row, start, start + length, length);
      const lane = new Lane(builder.commit(null).lanes[0]);
      const holding = rowsOf(lane).findIndex(
        (row) => list[row].start <= x && x < list[row].start + list[row].length,
      );
      fc.pre(holding >= 0);
      expect(lane.nearest(x)).toBe(holding);
    }),
    seeded,
  );
});

test('totals count every span that reaches into the area, however deep', () => {
  const trace = traceFrom((writer) => {
    const track = writer.addTrack(TrackKind.thread, 'main', '');
    for (let depth = 0; depth < 1500; depth++)
      writer.spans.append({ track, startUs: depth, durationUs: 4000 - 2 * depth });
  });
  const indexer = new Indexer();
  expect(indexer.update(trace, null).bands[0].lanes.length).toBeGreaterThan(1000);
  expect(indexer.totals({ start: 2000, end: 2001 })!.spans).toMatchObject({ count: 1500, timeUs: 1500 });
  expect(indexer.totals({ start: 2800, end: 2801 })!.spans.count).toBe(1200);
});

test("a whole pass's time is not totalled as its first kernel's", () => {
  const trace = traceFrom((writer) => {
    const kernel = { track: writer.addTrack(TrackKind.queue, 'queue', ''), name: writer.intern('blur') };
    writer.commands.append({ ...kernel, startUs: 0, durationUs: 90, flags: CommandFlag.timesWholePass });
    writer.commands.append({ ...kernel, startUs: 90, durationUs: 10 });
  });
  const indexer = new Indexer();
  indexer.update(trace, null);
  expect(indexer.totals({ start: 0, end: 100 })!.commands).toMatchObject({
    passes: 1,
    byName: [{ timeUs: 90 }, { timeUs: 10 }],
  });
});

test('a search finds a C++ kernel by its short name, and a kernel highlight marks no span', () => {
  const name = 'void at::native::vectorized_elementwise_kernel<4, at::native::AddFunctor<float>>(int)';
  const trace = traceFrom((writer) => {
    const event = { name: writer.intern(name), startUs: 0, durationUs: 1 };
    writer.commands.append({ ...event, track: writer.addTrack(TrackKind.queue, 'queue', '') });
    writer.spans.append({ ...event, track: writer.addTrack(TrackKind.thread, 'main', '') });
  });
  const indexer = new Indexer();
  const markedKinds = (marks) => {
    indexer.setMarks(marks);
    return indexer
      .update(trace, null)
      .bands.flatMap(({ kind, lanes }) => (new Lane(lanes[0]).marked[0] ? [kind] : []));
  };
  expect(markedKinds({ by: 'search', text: 'elementwise_kernel<AddFunctor>' })).toEqual([
    'commands',
    'spans',
  ]);
  expect(markedKinds({ by: 'name', name })).toEqual(['commands']);
});

test('a stamp that a barrier took leads to the command after it', () => {
  const trace = traceFrom((writer) => {
    const track = writer.addTrack(TrackKind.queue, 'queue', '');
    for (const stamp of [1, 3, 4]) writer.commands.append({ track, stamp });
  });
  expect(['#1', '#2', ' #3', '#4', '#5', '3'].map((text) => stampedRow(trace, text))).toEqual([
    0,
    1,
    1,
    2,
    null,
    null,
  ]);
});

test('a lone instant is drawn solid, and crowded ones stay pale', () => {
  const list = [10, 50, 52, 54].map((start) => ({ start, length: 0 }));
  const pixels = new LanePixels();
  pixels.clear({ start: 0, end: 100 }, 100, 1, Infinity);
  pixels.add(lanesOf([...list, { start: 80, length: 10 }], false)[0]);
  pixels.emboldenLoneEvents();
  expect([...pixels.cover.subarray(9, 13)]).toEqual([0, 1, 1, 0]);
  expect([...pixels.cover.subarray(50, 56)]).toEqual([0, 0, 0, 0, 0, 0]);
});

test('a run without device times is laid out in queue order', () => {
  const trace = traceFrom((writer) => writeSample(writer, { timed: false }));
  const indexer = new Indexer();
  const index = indexer.update(trace, null);
  expect(index.axes).toEqual(['order', 'time']);
  expect(index.axis.extent).toEqual({ start: 0, end: 50 });
  expect(rowsOf(bandOf(index, 'barriers').lanes[0]).slice(0, 4)).toEqual([1, 3, 4, 6]);
  expect(indexer.totals({ start: 0, end: 10 })!.commands).toMatchObject({ count: 10, timeUs: null });
  expect(bandOf(indexer.update(trace, 'time'), 'commands')).toBeUndefined();
});

test('durations without starts go end to end, and an area on them is a range of commands', () => {
  const trace = traceFrom((writer) => {
    const track = writer.addTrack(TrackKind.queue, 'cpu', '');
    for (const durationUs of [10, 30, 20, 5]) writer.commands.append({ track, durationUs });
  });
  const { axis, axes } = new Indexer().update(trace, null);
  expect(axes).toEqual(['summed', 'order']);
  expect(axis.extent).toEqual({ start: 0, end: 65 });
  const scope = scopeOf(axis, { start: 15, end: 60 });
  expect(scope).toEqual({ axis: 'order', start: 1, end: 3 });
  expect(intervalOf(axis, trace, scope)).toEqual({ start: 10, end: 60 });
});
