import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadTrace } from '../../main/logs/load-trace.ts';
import { analyze } from '../../trace/analysis/index.ts';
import { corpusFolder } from '../support/environment.ts';

const analysisOf = async (file: string) => analyze(await loadTrace([join(corpusFolder!, file)]));

describe.skipIf(!corpusFolder)('on real logs', () => {
  const manifest = corpusFolder ? readFileSync(join(corpusFolder, 'MANIFEST.tsv'), 'utf8').split('\n') : [];
  const published = manifest.flatMap((line) => {
    const figures = /busy_union_us=([\d.]+); span_us=([\d.]+); idle_us=([\d.]+)/.exec(line);
    return figures ? [[line.split('\t')[0], ...figures.slice(1).map(Number)]] : [];
  });

  test.each(published)(
    '%s has its published busy and idle time, and every part adds up',
    async (file, busyUs, spanUs, idleUs) => {
      const { gpu, idle, time } = await analysisOf(file);
      expect(gpu).toEqual({
        busyUs: expect.closeTo(busyUs, 1),
        spanUs: expect.closeTo(spanUs, 1),
        idleUs: expect.closeTo(idleUs, 1),
      });
      expect(idle!.byCause.reduce((sum, { timeUs }) => sum + timeUs, 0)).toBeCloseTo(idleUs, 1);
      const { wallUs, ...parts } = time!;
      expect(Object.values(parts).reduce((sum, us) => sum + (us ?? 0), 0)).toBeCloseTo(wallUs, 1);
    },
  );

  const capacities = [2, 4, 8, 16, 1024];
  const flatLog = (capacity: number) => `onednn/gen-3.13-flat-cap${capacity}.log`;

  test.each(capacities)("oneDNN's log at capacity %i gives its real hits at all five", async (capacity) => {
    const realHits = await Promise.all(
      capacities.map(async (other) => (await analysisOf(flatLog(other))).caches[0].hits),
    );
    const { caches, findings } = await analysisOf(flatLog(capacity));
    expect(realHits).toEqual([108, 157, 241, 352, 380]);
    expect(
      capacities.map((wanted) => caches[0].lru.find((point) => point.capacity === wanted)?.hits),
    ).toEqual(realHits);
    expect(caches[0].whatIf).toBe('exact');
    expect(findings.map(({ rule }) => rule)).toEqual(capacity < 16 ? ['cache-thrash'] : []);
  });

  test('a log that hides nested creations gives an estimate', async () => {
    expect((await analysisOf('onednn/gen-3.13-nested-cap8.log')).caches[0].whatIf).toBe('estimate');
  });
});
