import { expect, test } from 'vitest';
import { TraceReceiver, TraceSender } from '../../renderer/state/trace-mirror.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';

test('a snapshot keeps its track names when the store renames the track', () => {
  const store = new TraceStore((bytes) => new SharedArrayBuffer(bytes));
  const writer = new TraceWriter((batch) => store.append(batch));
  const [sender, receiver] = [new TraceSender(), new TraceReceiver()];
  const snapshot = () => receiver.unpack(structuredClone(sender.pack(store.trace)));
  const nameIn = ({ strings, tracks }) => strings[tracks.name[0]];

  const track = writer.addTrack(TrackKind.thread, 'thread 7', 'process');
  writer.flush();
  const before = snapshot();
  writer.trackNames.append({ track, name: writer.intern('python'), group: 0 });
  writer.flush();
  expect(nameIn(before)).toBe('thread 7');
  expect(nameIn(snapshot())).toBe('python');
});
