import { expect, it } from 'vitest';
import { Recorder } from '../../gpu/recorder/recorder.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import { limits } from '../../trace/model/limits.ts';
import { decodeBatch } from '../../trace/recording/decode-batch.ts';

it('a live run stops recording before the event limit, says so, and goes on', () => {
  const reasons: string[] = [];
  let rows = 0;
  let lastNotes: unknown;
  const recorder = new Recorder({
    originMs: Date.now(),
    later: () => {},
    onStopped: (reason) => reasons.push(reason),
    send(bytes) {
      const batch = decodeBatch(bytes);
      rows += batch.tables.get('counters')?.rows ?? 0;
      lastNotes = batch.notes;
    },
  });
  const { writer } = recorder;
  const track = writer.addTrack(TrackKind.counter, 'Ticks', '');
  for (let row = 0; row <= limits.events; row++) {
    const slot = writer.counters.add();
    writer.counters.columns.track[slot] = track;
    if (row % 10_000 === 0) recorder.commit(0);
  }
  recorder.flush();

  expect(rows).toBeGreaterThan(limits.events * 0.95);
  expect(rows).toBeLessThanOrEqual(limits.events);
  expect(lastNotes).toMatchObject([
    { type: 'cut', message: expect.stringContaining('reached the limit of 50,000,000 events') },
  ]);
  expect(reasons).toHaveLength(1);
});
