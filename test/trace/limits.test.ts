import { expect, it, vi } from 'vitest';
import { TrackKind } from '../../trace/model/kinds.ts';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { traceOfBytes } from '../support/traces.ts';

// Reaching the real limits takes gigabytes.
vi.mock('../../trace/model/limits.ts', async (original) => {
  const { limits } = await original<typeof import('../../trace/model/limits.ts')>();
  return { limits: { ...limits, events: 100, strings: 100 } };
});

it.each([
  ['100 spans', () => 'step'],
  ['100 distinct texts', (process: string, span: number) => process + span],
])('a run whose processes together pass %s opens up to there', (limit, nameOf) => {
  const frames = ['a', 'b', 'c'].map((process) => {
    let frame = new Uint8Array();
    const writer = new TraceWriter((batch) => (frame = encodeFrame(batch)));
    const track = writer.addTrack(TrackKind.thread, 'Main', '');
    for (let span = 0; span < 40; span++) {
      writer.spans.append({ track, name: writer.intern(nameOf(process, span)) });
    }
    writer.flush();
    return frame;
  });
  const trace = traceOfBytes(Buffer.concat([encodeFileHeader(), ...frames]));
  expect(trace.spans.count).toBe(80);
  expect(trace.problems.map(({ message }) => message)).toEqual([
    `This trace has more than ${limit}, the limit. It is shown up to there.`,
  ]);
});
