import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CommandFlag, TrackKind } from '../../trace/model/kinds.ts';
import { isComplete, type Trace } from '../../trace/model/trace.ts';
import {
  checksum,
  encodeFileHeader,
  encodeFrame,
  encodeFrameHeader,
  FILE_HEADER_BYTES,
  FrameKind,
} from '../../trace/recording/frames.ts';
import { RecordingReader } from '../../trace/recording/recording-reader.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { traceFrom, traceOfBytes } from '../support/traces.ts';

/** A chain of commands, one frame each. */
function chainFrames(prefix: string, length: number) {
  const frames: Uint8Array[] = [];
  const writer = new TraceWriter((batch) => frames.push(encodeFrame(batch)));
  const track = writer.addTrack(TrackKind.queue, 'Queue', prefix);
  for (let index = 0; index < length; index++) {
    const to = writer.commands.append({ track, name: writer.intern(prefix + index), stamp: index + 1 });
    if (index > 0) writer.edges.append({ from: to - 1, to });
    if (index === length - 1) writer.note({ type: 'end' });
    writer.flush();
  }
  return frames;
}

const fileOf = (frames: Uint8Array[]) => Buffer.concat([encodeFileHeader(), ...frames]);
const namesOf = ({ commands, strings }: Trace) =>
  Array.from(commands.name.subarray(0, commands.count), (id) => strings[id]);

describe('a recording', () => {
  const frames = chainFrames('k', 4);
  const file = fileOf(frames);
  const wholeFramesBefore = (offset: number) =>
    frames.filter((_, index) => fileOf(frames.slice(0, index + 1)).length <= offset).length;

  it('reads the same in chunks of any size', () => {
    const property = fc.property(fc.integer({ min: 1, max: file.length }), (size) => {
      const store = new TraceStore();
      const reader = new RecordingReader(store);
      for (let at = 0; at < file.length; at += size) reader.push(file.subarray(at, at + size));
      reader.finish();
      expect(namesOf(store.trace)).toEqual(['k0', 'k1', 'k2', 'k3']);
      expect(isComplete(store.trace)).toBe(true);
    });
    fc.assert(property, { seed: 1 });
  });

  it('opens up to a cut at any byte, and says so', () => {
    for (let length = 1; length < file.length; length++) {
      const trace = traceOfBytes(file.subarray(0, length));
      expect(trace.commands.count).toBe(wholeFramesBefore(length));
      expect(isComplete(trace)).toBe(false);
      expect(trace.problems[0].message).toMatch(/cut short/);
    }
  });

  it('opens up to a flipped bit in any byte, and says so', () => {
    for (let at = FILE_HEADER_BYTES; at < file.length; at++) {
      const damaged = Buffer.from(file);
      damaged[at] ^= 1 << (at % 8);
      const trace = traceOfBytes(damaged);
      expect(trace.commands.count).toBe(wholeFramesBefore(at));
      expect(trace.problems).toEqual([{ line: null, message: expect.stringMatching(/damaged at byte/) }]);
    }
  });

  it('checks no byte more than twice, however many damaged frames overlap', () => {
    const header = encodeFrameHeader(new Uint8Array(10_000), FrameKind.batch);
    const damaged = fileOf(Array(5000).fill(header));
    let checkedBytes = 0;
    const reader = new RecordingReader(new TraceStore(), (bytes) => {
      checkedBytes += bytes.length;
      return checksum(bytes);
    });
    reader.push(damaged);
    reader.finish();
    expect(checkedBytes).toBeLessThanOrEqual(2 * damaged.length);
  });

  it('is refused when it comes from a newer version', () => {
    expect(() => traceOfBytes(encodeFileHeader(2))).toThrow(/newer Queuescope/);
  });

  it('merges producers, each with ids of its own', () => {
    const [a, b] = [chainFrames('a', 2), chainFrames('b', 2)];
    const trace = traceOfBytes(fileOf([a[0], b[0], a[1], b[1]]));
    expect(namesOf(trace)).toEqual(['a0', 'b0', 'a1', 'b1']);
    expect([...trace.edges.from.subarray(0, 2), ...trace.edges.to.subarray(0, 2)]).toEqual([0, 1, 2, 3]);
    expect([...trace.commands.track.subarray(0, 4)]).toEqual([0, 1, 0, 1]);
    expect([...trace.commands.stamp.subarray(0, 4)]).toEqual([1, 2, 3, 4]);
  });

  it('keeps the other producers when one dies in mid-write', () => {
    const [a, b] = [chainFrames('a', 2), chainFrames('b', 2)];
    const trace = traceOfBytes(fileOf([a[0], a[1].subarray(0, 40), b[0], b[1]]));
    expect(namesOf(trace)).toEqual(['a0', 'b0', 'b1']);
    expect(isComplete(trace)).toBe(false);
  });
});

describe('the store', () => {
  it('gets back every value, whether a column is absent, repeated or varied', () => {
    const row = fc.record({
      flags: fc.constantFrom(0, 7),
      groupsX: fc.constantFrom(0, 7),
      bytes: fc.constantFrom(NaN, 0, 7),
    });
    const property = fc.property(
      row,
      row,
      fc.integer({ min: 1, max: 20 }),
      fc.nat(25),
      (usual, odd, count, oddAt) => {
        const rows = Array.from({ length: count }, (_, at) => (at === oddAt ? odd : usual));
        const { commands } = traceFrom((writer) => {
          const track = writer.addTrack(TrackKind.queue, 'Queue', '');
          for (const values of rows) writer.commands.append({ track, ...values });
        });
        for (const column of ['flags', 'groupsX', 'bytes'] as const) {
          expect([...commands[column].subarray(0, count)]).toEqual(rows.map((values) => values[column]));
        }
      },
    );
    fc.assert(property, { seed: 2, numRuns: 1000 });
  });

  it('puts a late time on its command', () => {
    const trace = traceFrom((writer) => {
      const command = writer.commands.append({ track: writer.addTrack(TrackKind.queue, 'Queue', '') });
      writer.flush();
      writer.timings.append({ command, startUs: 5, durationUs: 2, flags: CommandFlag.timesWholePass });
    });
    expect([trace.commands.startUs[0], trace.commands.flags[0]]).toEqual([5, CommandFlag.timesWholePass]);
    expect(trace.bounds).toEqual({ startUs: 5, endUs: 7 });
  });

  it.each([
    ['a row that does not exist', (writer: TraceWriter) => writer.commands.append({ track: 9 })],
    ['a missing required row', (writer: TraceWriter) => writer.spans.append({ startUs: 1 })],
    ['an unknown kind', (writer: TraceWriter) => writer.commands.append({ track: 0, kind: 99 })],
    ['a backward edge', (writer: TraceWriter) => writer.edges.append({ from: 0, to: 0 })],
  ])('refuses a batch with %s', (_, write) => {
    const build = () =>
      traceFrom((writer) => {
        writer.commands.append({ track: writer.addTrack(TrackKind.queue, 'Queue', '') });
        write(writer);
      });
    expect(build).toThrow(/impossible value|out of order/);
  });

  it.each(['problem', 'cut'] as const)('counts the %s notes that it does not list', (type) => {
    const { problems } = traceFrom((writer) => {
      for (let line = 1; line <= 1500; line++) writer.note({ type, line, message: 'Bad line.' });
    });
    expect(problems).toHaveLength(1001);
    expect(problems[1000].count).toBe(500);
  });
});
