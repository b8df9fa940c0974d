import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LogLines } from '../../renderer/log/log-lines.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

const happening = fc.oneof(fc.constant('command'), fc.constant('batch'), fc.nat(6));

test('flushes and waits stand after their command, however late they are logged', () => {
  fc.assert(
    fc.property(
      fc.array(happening, { maxLength: 80, size: 'max' }),
      fc.boolean(),
      (happenings, isLimited) => {
        const range = isLimited ? ({ axis: 'order', start: 3, end: 12 } as const) : null;
        const lines = new LogLines({ source: 'commands', text: '', range });
        const store = new TraceStore();
        const writer = new TraceWriter((batch) => {
          store.append(batch);
          lines.update(store.trace);
        });
        const track = writer.addTrack(TrackKind.queue, 'queue', '');
        const expected = [];
        for (const next of happenings) {
          if (next === 'batch') writer.flush();
          else if (next === 'command') {
            const row = writer.commands.append({ track });
            expected.push({ place: row, line: { table: 'commands', row } });
          } else {
            const after = Math.max(-1, writer.commands.count - 1 - next);
            expected.push({
              place: after + 0.5,
              line: { table: 'syncs', row: writer.syncs.append({ after }) },
            });
          }
        }
        writer.flush();
        expect(Array.from({ length: lines.count }, (_, index) => lines.at(index))).toEqual(
          expected
            .filter(({ place }) => range === null || (place >= range.start && place < range.end))
            .sort((a, b) => a.place - b.place)
            .map(({ line }) => line),
        );
      },
    ),
    { seed: 11, numRuns: 200 },
  );
});
