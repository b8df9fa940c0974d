import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { limits } from '../../trace/model/limits.ts';
import { LogOutput } from '../../trace/readers/log-output.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { read } from './support.ts';

const RECORD = 'onednn_verbose,exec,cpu,sum,jit,undef,src,,,4x4,1\n';
const EVENT_START = '[{"ph":"i","ts":1,"args":';
const tooLong = (start) =>
  Buffer.concat([Buffer.from(start), Buffer.alloc(limits.recordBytes + 2 ** 21, 'x')]);

/** The caps are far above what a refusal takes, and far below what reading on would. */
const caps = { timeout: 60_000, env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' } };

test.for([
  ['a long line', (path) => writeFileSync(path, tooLong(RECORD)), /line 2 .* longer than 64 MiB/],
  ['a long event', (path) => writeFileSync(path, tooLong(`${EVENT_START}"`)), /line 1 .* longer than 64 MiB/],
  [
    'deep nesting',
    (path) => writeFileSync(path, EVENT_START + '['.repeat(1e6)),
    /nested more than 1,000 deep/,
  ],
  [
    'a huge file',
    (path) => {
      writeFileSync(path, RECORD);
      truncateSync(path, limits.decompressedBytes + 1);
    },
    /more than 32 GiB/,
  ],
  [
    '64 GiB of blank lines in gzip',
    (path) =>
      writeFileSync(
        path,
        Buffer.concat([
          gzipSync(RECORD),
          ...Array(2048).fill(gzipSync(`${' '.repeat(4095)}\n`.repeat(8192))),
        ]),
      ),
    /500 times its size/,
  ],
  ['a long file of nothing known', (path) => writeFileSync(path, tooLong('')), /not in a format/],
])('%s is refused, under a cap on time and memory', async ([, write, message], { skip }) => {
  const path = join(scratchFolder(), 'log');
  skip(process.platform === 'win32' && message.test('more than 32 GiB'), 'NTFS would write all those zeros');
  write(path);
  const { status, stderr } = await runCli(['report', path], caps);
  expect(stderr).toMatch(message);
  expect([status, stderr.trim().split('\n').length <= 2]).toEqual([1, true]);
});

test('more events than the limit are refused', () => {
  const output = new LogOutput(() => {});
  output.writer.spans.firstRow = limits.events;
  output.flush();
  output.writer.spans.add();
  expect(() => output.flush()).toThrow('more than 50,000,000 events');
});

test('nesting at the limit, and a record of megabytes, are read', async () => {
  const depth = limits.jsonNesting - 1;
  expect((await read(`${EVENT_START}${'['.repeat(depth)}${']'.repeat(depth)}}]`)).spans.count).toBe(1);
  expect((await read(`${EVENT_START}"${'x'.repeat(8e6)}"}]`, 4096)).spans.count).toBe(1);
});
