import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { PageLocations } from '../../main/capture/page-locations.ts';
import { PageRecording } from '../../main/capture/page-recording.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import { limits } from '../../trace/model/limits.ts';
import { STACK_MARK } from '../../trace/recording/page-channel.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { withoutUrlSecrets } from '../../trace/rules/private-urls.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { scratchFolder } from '../support/environment.ts';
import { serveSite } from './support/site.ts';

/** The batches of one writer, one for each step. */
function batchesOf(...steps) {
  const batches = [];
  const writer = new TraceWriter((batch) => batches.push(Buffer.from(batch)));
  for (const step of steps) {
    step(writer);
    writer.flush();
  }
  return batches;
}

function addChain(writer) {
  const track = writer.addTrack(TrackKind.queue, 'queue', 'device');
  const [from, to] = [1, 2].map(() => writer.commands.append({ track, name: writer.intern('kernel') }));
  writer.edges.append({ from, to });
}

/** What the runner would store for these messages, and whatever the store would have refused of it. */
async function admit(messages, nowMs = undefined) {
  const store = new TraceStore();
  const refused = [];
  const append = (batch) => {
    try {
      store.append(batch);
    } catch (error) {
      refused.push(error);
    }
  };
  const recording = new PageRecording({ append, filter: async (text) => text, onStopped() {}, nowMs });
  for (const [sender, batch] of messages) recording.receive(sender, batch.toString('base64'));
  await recording.finish();
  return { trace: store.trace, refused };
}

test('a page cannot end, cut or retitle the run', async () => {
  const [batch] = batchesOf((writer) => {
    writer.note({ type: 'end', exitCode: 0 });
    writer.note({ type: 'cut', line: null, message: 'forged' });
    writer.note({ type: 'info', info: { title: 'forged', format: 'onednn', originUs: '1', timing: 'pass' } });
  });
  expect((await admit([['page', batch]])).trace).toMatchObject({
    end: null,
    cutShort: false,
    info: { title: '', format: 'queuescope', originUs: null, timing: 'pass' },
  });
});

test("a page cannot write under another's producer id", async () => {
  const [first, second] = batchesOf(addChain, addChain);
  const { trace, refused } = await admit([
    ['a', first],
    ['b', first],
    ['a', second],
  ]);
  expect([trace.commands.count, trace.problems, refused]).toEqual([6, [], []]);
});

test('an edge into an earlier batch is refused, since it would be out of order among producers', async () => {
  const [first, late] = batchesOf(addChain, (writer) => writer.edges.append({ from: 0, to: 1 }));
  const { trace, refused } = await admit([
    ['a', first],
    ['b', first],
    ['a', late],
  ]);
  expect([trace.edges.count, refused]).toEqual([2, []]);
  expect(trace.problems[0].message).toContain('out of order');
});

test('whatever bytes of a batch change, the store accepts all that is let through', async () => {
  const [first, second] = batchesOf(addChain, addChain);
  const change = fc.tuple(fc.nat(70), fc.constantFrom(0, 1, 2, 3, 9, 255));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (changes) => {
      const changed = Buffer.from(second);
      for (const [fromEnd, value] of changes) changed[changed.length - 1 - fromEnd] = value;
      const { trace, refused } = await admit([
        ['a', first],
        ['b', first],
        ['a', changed],
      ]);
      expect(refused).toEqual([]);
      expect(trace.commands.count).toBe(trace.cutShort ? 4 : 6);
    }),
    { seed: 8, numRuns: 300 },
  );
});

test('a page that keeps above the rate limit is stopped, and one below it is not', async () => {
  const [batch] = batchesOf((writer) => writer.intern('x'.repeat(8 << 20)));
  const messages = Array.from({ length: 30 }, (_, index) => [`frame ${index}`, batch]);
  const allowedMs = ((batch.length * 4) / 3 / limits.pageBytesPerSecond) * 1000;
  const clock =
    (stepMs, ms = 0) =>
    () =>
      (ms += stepMs);
  expect((await admit(messages, clock(allowedMs * 1.01))).trace.problems).toEqual([]);
  expect((await admit(messages, clock(1))).trace.problems[0].message).toContain('128 MiB a second');
});

test('source maps are read from the profiled site only', async () => {
  const map = JSON.stringify({ version: 3, sources: ['mapped.ts'], names: [], mappings: 'AAIA' });
  const onDisk = join(scratchFolder(), 'app.js.map');
  writeFileSync(onDisk, map);
  const other = await serveSite({ '/map': map, '/app.js': '//# sourceMappingURL=map' });
  const site = await serveSite({
    '/map': map,
    '/linked.js': '//# sourceMappingURL=map',
    '/inline.js': `//# sourceMappingURL=data:application/json;base64,${btoa(map)}`,
    '/disk.js': `//# sourceMappingURL=${pathToFileURL(onDisk)}`,
    '/foreign.js': `//# sourceMappingURL=${other.origin}/map`,
    '/broken.js': '//# sourceMappingURL=broken.js',
  });
  onTestFinished(() => [site, other].forEach(({ close }) => close()));
  const locations = new PageLocations(site.origin);
  const locate = (script) => locations.storedText(`${STACK_MARK}1:1:${script}`);

  for (const name of ['linked', 'inline'])
    expect(await locate(`${site.origin}/${name}.js`)).toBe(`${site.origin}/mapped.ts:5`);
  for (const script of [
    ...['disk', 'foreign', 'broken'].map((name) => `${site.origin}/${name}.js`),
    `${other.origin}/app.js`,
  ]) {
    expect(await locate(script)).toBe(`${script}:1`);
  }
  expect(other.requests).toEqual([]);
});

test("a bundle's module comments tell library frames, whatever its source map says", async () => {
  const map = JSON.stringify({
    version: 3,
    sources: ['dev/engine.ts', 'main.ts'],
    names: [],
    mappings: ';AAAA;;ACAA',
  });
  const site = await serveSite({
    '/map': map,
    '/app.js': '// node_modules/engine/index.js\nallocate();\n// main.ts\nrun();\n//# sourceMappingURL=map',
  });
  onTestFinished(site.close);
  const stack = [2, 4].map((line) => `${line}:1:${site.origin}/app.js`).join('\n');
  expect(await new PageLocations(site.origin).storedText(STACK_MARK + stack)).toBe(
    `${site.origin}/main.ts:1`,
  );
});

test.each([
  ['https://me:p@ss@example.com/a.js?key=1#two', 'https://example.com/a.js'],
  ['at f (http://localhost:5173/main.ts?t=17:12:5)', 'at f (http://localhost:5173/main.ts:12:5)'],
  ['[Buffer "wss://example.com/?secret"] is invalid.', '[Buffer "wss://example.com/"] is invalid.'],
  ['load /model.bin?sig=abc&exp=1, then', 'load /model.bin, then'],
  [
    'https://cdn.example.com/npm/@scope/name@1/index.js',
    'https://cdn.example.com/npm/@scope/name@1/index.js',
  ],
  ['// why? a = b @group(0)', '// why? a = b @group(0)'],
])('%s is stored as %s', (text, stored) => expect(withoutUrlSecrets(text)).toBe(stored));
