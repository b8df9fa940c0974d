import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportFiles } from '../../main/logs/export-files.ts';
import { loadTrace } from '../../main/logs/load-trace.ts';
import { readRecordText } from '../../main/logs/read-record-text.ts';
import { CacheEventKind, CommandKind, EdgeReason, NO_ROW } from '../../trace/model/kinds.ts';
import { tableNames } from '../../trace/model/schema.ts';
import { runCli } from '../support/cli.ts';
import { corpusFolder, scratchFolder } from '../support/environment.ts';
import { column, contentOf } from './support.ts';

const manifest = corpusFolder
  ? readFileSync(join(corpusFolder, 'MANIFEST.tsv'), 'utf8').trim().split('\n').slice(1)
  : [];
const formats = {
  'chrome-trace': 'chrome-trace',
  'onednn-verbose': 'onednn',
  'opencl-intercept-log': 'opencl-intercept',
};

const lookups = (trace, cache, kind, flags) =>
  column(trace.cacheEvents, 'kind').filter(
    (own, row) =>
      own === kind &&
      trace.cacheEvents.flags[row] === flags &&
      trace.strings[trace.cacheEvents.cache[row]].includes(cache),
  ).length;
const count = ({ report }) => report.kernels.count;
const timeUs = ({ report }) => report.kernels.timeUs;

/** Each pattern captures a figure of the manifest, beside the way to read it from our result. */
const figures = [
  [/(?:^|; )(?:kernels|hlo_ops|nodes|stream_all_ops|exec)=(\d+)/, count],
  [/operators=.*?gpu\/0:(\d+)/, count],
  [/(?:kernel|hlo|node|stream_all)_sum_us=([\d.]+)/, timeUs],
  [/operator_sum_us=.*?gpu\/0:(\d+)/, timeUs],
  [/; exec=\d+ \(([\d.]+) ms/, (result) => timeUs(result) / 1000],
  [/(?:device_ops|enqueues)=(\d+)/, ({ trace }) => trace.commands.count],
  [/device_lanes=(\d+)/, ({ trace }) => new Set(column(trace.commands, 'track')).size],
  [/busy_union_us=([\d.]+)/, ({ report }) => report.gpu.busyUs],
  [/span_us=([\d.]+)/, ({ report }) => report.gpu.spanUs],
  [/idle_us=([\d.]+)/, ({ report }) => report.gpu.idleUs],
  [
    /without_launch=(\d+)/,
    ({ trace }) => column(trace.commands, 'launch').filter((span) => span === NO_ROW).length,
  ],
  [/barriers=(\d+)/, ({ report }) => report.barriers.issued],
  [/wait_list_edges=(\d+)/, ({ report }) => report.dependencies.edges],
  [/create:cache_hit=(\d+)/, ({ trace }) => lookups(trace, 'primitives', CacheEventKind.hit, 0)],
  [/create:cache_miss=(\d+)/, ({ trace }) => lookups(trace, 'primitives', CacheEventKind.miss, 0)],
  [/create_nested:cache_hit=(\d+)/, ({ trace }) => lookups(trace, 'primitives', CacheEventKind.hit, 2)],
  [/create_nested:cache_miss=(\d+)/, ({ trace }) => lookups(trace, 'primitives', CacheEventKind.miss, 2)],
  [/compiled_partition_cache_hit=(\d+)/, ({ trace }) => lookups(trace, 'partitions', CacheEventKind.hit, 0)],
  [/compile:cache_miss=(\d+)/, ({ trace }) => lookups(trace, 'partitions', CacheEventKind.miss, 0)],
  [/ph=.*\bC:(\d+)/, ({ trace }) => trace.counters.count],
];

describe.skipIf(!corpusFolder)('the corpus', () => {
  test.for(manifest.map((line) => line.split('\t')))(
    '%s',
    async ([file, format, , , , computed, , notes]) => {
      const path = join(corpusFolder, file);
      const trace = await loadTrace([path]);
      const report = JSON.parse(
        (await runCli(['report', '-', '--json'], { input: readFileSync(path) })).stdout,
      );
      expect([report.format, report.complete]).toEqual([formats[format], true]);
      expect(report.problems).toHaveLength(notes?.includes('wrapped') ? 1 : 0);
      for (const [pattern, figureOf] of figures) {
        const expected = pattern.exec(computed)?.[1];
        if (expected !== undefined)
          expect(figureOf({ trace, report }), pattern.source).toBeCloseTo(Number(expected), 3);
      }
      const [capacity, hits] = [
        /cache capacity (\d+)/.exec(notes)?.[1],
        /LRU replay in file order: (\d+)/.exec(computed)?.[1],
      ];
      if (Number(capacity) <= 64)
        expect(report.caches[0].lru[capacity - 1]).toMatchObject({
          capacity: Number(capacity),
          hits: Number(hits),
        });

      const recordingPath = join(scratchFolder(), 'saved.qscope');
      await exportFiles([path], 'qscope', recordingPath);
      const reopened = await loadTrace([recordingPath]);
      for (const table of tableNames) expect(reopened[table].count).toBe(trace[table].count);
      expect(contentOf(reopened)).toEqual(contentOf(trace));
      const events = trace.commands.count > 0 ? reopened.commands : reopened.spans;
      const text = await readRecordText({ recordingPath }, events.textOffset[events.count - 1]);
      expect(text).toContain(reopened.strings[events.name[events.count - 1]]);
    },
  );

  test('a wait between streams leads where Holistic Trace Analysis says', async () => {
    const { edges, commands } = await loadTrace([
      join(corpusFolder, 'chrome-trace/kineto-event-sync-multi-stream.json.gz'),
    ]);
    const edge = column(edges, 'reason').indexOf(EdgeReason.explicit);
    expect([commands.kind[edges.from[edge]], commands.kind[edges.to[edge]]]).toEqual([
      CommandKind.kernel,
      CommandKind.clear,
    ]);
    expect(commands.durationUs[edges.from[edge]]).toBe(123);
  });
});
