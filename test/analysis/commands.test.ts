import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/environment.ts';
import { repeat, type SketchSettings, writeSketch } from './sketch.ts';

function recordingOf(lines: string[], settings: SketchSettings = {}, cutBytes = 0) {
  const parts = [encodeFileHeader()];
  const writer = new TraceWriter((batch) => parts.push(encodeFrame(batch)));
  writeSketch(writer, lines, settings);
  writer.flush();
  const path = join(scratchFolder(), 'run.qscope');
  const bytes = Buffer.concat(parts);
  writeFileSync(path, bytes.subarray(0, bytes.length - cutBytes));
  return path;
}

/** Six steps of two kernels, after a compile. */
const loop = (secondUs = 20) => [
  'take weights 0 bytes=4096',
  'compile a 0+900',
  'miss a 0+900',
  ...repeat(6, (step) => [
    `hit a ${1000 + step * 100}`,
    `kernel a ${1000 + step * 100}+10`,
    `kernel b ${1010 + step * 100}+${secondUs} after=a barrier`,
  ]),
];
const reportOf = async (...args: string[]) =>
  JSON.parse((await runCli(['report', '--json', ...args])).stdout);

describe('report', () => {
  test('--json has the fixed keys', async () => {
    const report = await reportOf(recordingOf(loop(), { cache: { capacity: 8 } }));
    expect(report).toMatchObject({
      format: 'queuescope',
      complete: true,
      kernels: {
        count: 12,
        timeUs: 180,
        byName: [
          { name: 'b', count: 6, timeUs: 120 },
          { name: 'a', count: 6, timeUs: 60 },
        ],
      },
      gpu: { busyUs: 180, idleUs: 350, spanUs: 530 },
      dependencies: { edges: 6, depth: 2 },
      barriers: { issued: 6, needed: 6, minimum: 1 },
      caches: [{ name: 'cache', hits: 6, misses: 1, evictions: 0 }],
      memory: { peakBytes: 4096, liveBytesAtEnd: 4096 },
      findings: [{ rule: 'avoidable-barriers', message: expect.any(String), costUs: null, source: null }],
      problems: [],
    });
    expect(report.caches[0].lru[63]).toMatchObject({ capacity: 64, hits: 6 });
  });

  test('what a log lacks is null', async () => {
    expect(
      await reportOf(recordingOf(['kernel a'], { barriers: 'unknown', dependencies: 'unknown' })),
    ).toMatchObject({
      kernels: { count: 1, timeUs: null },
      gpu: { busyUs: null, idleUs: null, spanUs: null },
      dependencies: { edges: null, depth: null },
      barriers: { issued: null, needed: null, minimum: null },
      memory: { peakBytes: null, liveBytesAtEnd: null },
    });
  });

  test('says when a file was cut short', async () => {
    const path = recordingOf(loop(), {}, 10);
    expect((await reportOf(path)).complete).toBe(false);
    expect((await runCli(['report', path])).stdout).toContain('cut short');
  });

  test.each([
    [['--step', '2'], 2],
    [['--step', '2..4'], 6],
    [['--step', 'steady'], 10],
    [['--range', '1.1ms..1300us'], 4],
    [['--range', '1.5ms..'], 2],
    [['--commands', '3..5'], 3],
  ])('%j limits it', async (args, count) => {
    expect((await reportOf(recordingOf(loop()), ...args)).kernels.count).toBe(count);
  });

  test.each([
    [['--step', '7'], /This trace has 6/],
    [['--range', '5..6'], /with units/],
    [['--range', '5s..6s'], /runs from 0 µs to 1.53 ms/],
  ])('%j is refused in one line', async (args, message) => {
    const { status, stdout, stderr } = await runCli(['report', recordingOf(loop()), ...args]);
    expect([status, stdout, stderr.trim().split('\n').length]).toEqual([1, '', 1]);
    expect(stderr).toMatch(message);
  });

  test('names stay text in every form', async () => {
    const name = '\x1b[2J\x9b|<b>[x](y)@team';
    const path = recordingOf([`kernel ${name} 0+1`], { title: name });
    const [terminal, markdown, json] = await Promise.all(
      [[], ['--markdown'], ['--json']].map(async (form) => (await runCli(['report', path, ...form])).stdout),
    );
    for (const text of [terminal, markdown, json]) expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(terminal).toContain(String.raw`\x1b[2J\x9b|<b>[x](y)@team`);
    expect(markdown).toContain(String.raw`| \\x1b\[2J\\x9b\|&lt;b&gt;\[x\](y)@&#8288;team | 1 |`);
    expect(JSON.parse(json).kernels.byName[0].name).toBe(name);
  });
});

describe('compare', () => {
  const run = (...args: string[]) =>
    runCli(['compare', recordingOf(loop(20)), recordingOf(loop(40)), ...args]);

  test('shows what changed, and passes without a budget', async () => {
    const { status, stdout } = await run();
    expect(status).toBe(0);
    expect(stdout).toMatch(/b +slower +6 +20 µs → 40 µs +\+100%/);
    expect(JSON.parse((await run('--json')).stdout).kernels[0]).toMatchObject({
      name: 'b',
      status: 'slower',
      medianUs: { old: 20, new: 40 },
    });
  });

  test.each([
    ['kernel-time', 1],
    ['kernel-time=50%', 1],
    ['kernel-time=70%', 0],
    ['kernel-time=0.1ms', 1],
    ['slower=150%', 0],
    ['barriers=0,memory=1KiB,hit-rate=1%,findings', 0],
    ['barriers,slower', 1],
  ])('--fail-on %s exits with %i', async (budget, status) =>
    expect((await run('--fail-on', budget)).status).toBe(status),
  );

  test('a misspelt budget, or one that cannot be checked, does not pass', async () => {
    expect(await run('--fail-on', 'speed')).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('no such budget'),
    });
    const untimed = recordingOf(['kernel a']);
    expect(await runCli(['compare', untimed, untimed, '--fail-on', 'kernel-time'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('unknown'),
    });
  });
});
