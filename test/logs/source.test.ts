import { execFileSync, spawn } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
  linkSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { open as openFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { loadTrace } from '../../main/logs/load-trace.ts';
import { openSource } from '../../main/logs/open-source.ts';
import { readRecordText } from '../../main/logs/read-record-text.ts';
import { saveSource } from '../../main/logs/save-source.ts';
import { nodeEntry } from '../../main/package-paths.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { column, contentOf, fixture, fixturePath } from '../readers/support.ts';
import { scratchFolder } from '../support/environment.ts';
import { traceOfRecording } from '../support/traces.ts';

const node = process.execPath;
const patiently = { timeout: 60_000 };

async function open(paths, options = {}) {
  const source = await openSource({
    node,
    paths,
    follow: false,
    scratchFolder: scratchFolder(),
    onProgress() {},
    ...options,
  });
  onTestFinished(async () => {
    source.stop();
    await source.done.catch(() => {});
  });
  return source;
}

function fileWith(content) {
  const path = join(scratchFolder(), 'ïnput log');
  writeFileSync(path, content);
  return path;
}

const kernelLine = (stamp) => `[${stamp}] kérnel_${stamp}, gws: (64), lws: (8), deps: ()\n`;
const kernelLines = (count) => Array.from({ length: count }, (_, at) => kernelLine(at + 1)).join('');

test.for([
  ['plain', (text) => text],
  ['gzipped', gzipSync],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])(
  "an event's text is at hand in a %s trace, and in its recording once the trace is gone",
  async ([, encode]) => {
    const path = fileWith(encode(fixture('kineto.json').replace('"occupancy": nan', '"occupancy": 25')));
    const source = await open([path]);
    await source.done;
    const trace = traceOfRecording(source.recordingPath);
    expect(contentOf(trace)).toEqual(contentOf(await loadTrace([path])));
    const texts = (from) =>
      Promise.all(
        [trace.spans.textOffset[1], trace.commands.textOffset[0]].map((offset) =>
          readRecordText(from, offset),
        ),
      );
    const before = await texts(source);
    expect(before.map((text) => JSON.parse(text).args)).toMatchObject([
      { note: 'a "quoted" } brace, é' },
      { occupancy: 25 },
    ]);

    const recordingPath = join(scratchFolder(), 'saved.qscope');
    await saveSource({ node, source, format: 'qscope', path: recordingPath });
    rmSync(path);
    const reopened = await open([recordingPath]);
    expect(reopened.recordingPath).toBe(recordingPath);
    expect(await texts(reopened)).toEqual(before);
  },
);

test('a line is whole where it crosses from one kept piece of text into the next', async () => {
  const progress = [];
  const source = await open([fileWith(kernelLines(50_000))], {
    onProgress: (fraction) => progress.push(fraction),
  });
  await source.done;
  expect(progress.length).toBeGreaterThan(1);
  expect(progress.at(-1)).toBe(1);
  const recordingPath = join(scratchFolder(), 'saved.qscope');
  await saveSource({ node, source, format: 'qscope', path: recordingPath });
  const offsets = column(traceOfRecording(recordingPath).commands, 'textOffset');
  const row = offsets.findLastIndex((offset) => offset < 2 ** 20);
  expect(await readRecordText({ recordingPath }, offsets[row])).toBe(kernelLine(row + 1).trim());
  expect(await readRecordText({ recordingPath }, 2 ** 30)).toBeNull();
});

test('joined logs each keep their own text', async () => {
  const source = await open(['intercept-trace.json', 'intercept-calls.log'].map(fixturePath));
  await source.done;
  const { commands, spans } = traceOfRecording(source.recordingPath);
  expect(await readRecordText(source, commands.textOffset[1])).toMatch(
    /^>>>> clEnqueueNDRangeKernel\( blur .*Counter: 1$/,
  );
  expect(JSON.parse(await readRecordText(source, spans.textOffset[0])).name).toBe('clEnqueueWriteBuffer');
});

test('a log that has changed since gives no text, rather than the wrong text', async () => {
  const path = fileWith(kernelLines(2));
  const source = await open([path]);
  await source.done;
  utimesSync(path, 1, 1);
  expect(await readRecordText(source, 0)).toBeNull();
});

test('a followed log shows each line as it comes, can be saved meanwhile, and ends cleanly', async () => {
  const path = fileWith('');
  const source = await open([path], { follow: true });
  const commands = () => traceOfRecording(source.recordingPath).commands.count;
  appendFileSync(path, kernelLines(2) + kernelLine(3).slice(0, 9));
  await expect.poll(commands, patiently).toBe(2);
  appendFileSync(path, kernelLine(3).slice(9) + kernelLine(4).slice(0, 9));
  await expect.poll(commands, patiently).toBe(3);

  const saved = join(scratchFolder(), 'so far.jsonl');
  await saveSource({ node, source: { recordingPath: source.recordingPath }, format: 'jsonl', path: saved });
  expect(readFileSync(saved, 'utf8').trim().split('\n')).toHaveLength(3);
  source.stop();
  await source.done;
  const trace = traceOfRecording(source.recordingPath);
  expect([isComplete(trace), trace.problems, trace.commands.count]).toEqual([true, [], 3]);
});

test('a followed log that is overwritten ends, and says why', async () => {
  const path = fileWith(kernelLines(5));
  const source = await open([path], { follow: true });
  await expect.poll(() => traceOfRecording(source.recordingPath).commands.count, patiently).toBe(5);
  writeFileSync(path, '');
  await source.done;
  expect(traceOfRecording(source.recordingPath).problems[0].message).toContain('overwritten');
});

/** The job on a pipe that stays open, so that it cannot finish by itself. */
async function jobReadingPipe() {
  const recordingPath = join(scratchFolder(), 'piped.qscope');
  const job = JSON.stringify({ type: 'convert', paths: ['-'], follow: false, recordingPath });
  const child = spawn(node, [nodeEntry('log-job'), job], { stdio: ['pipe', 'inherit', 'inherit', 'ipc'] });
  const exited = new Promise((resolve) => child.on('exit', resolve));
  onTestFinished(() => void child.kill());
  child.stdin.write(fixture('kineto.json').split('"gpu_user_annotation"')[0]);
  await expect.poll(() => traceOfRecording(recordingPath).spans.count, patiently).toBe(9);
  return { child, exited, recordingPath };
}

test('host spans show before the end, and stopping keeps the device work read so far', async () => {
  const { child, exited, recordingPath } = await jobReadingPipe();
  child.send('stop');
  expect(await exited).toBe(0);
  const trace = traceOfRecording(recordingPath);
  expect([trace.commands.count, trace.cutShort, trace.problems.length]).toEqual([4, true, 1]);
});

test('the job ends when its parent is gone', async () => {
  const { child, exited } = await jobReadingPipe();
  child.disconnect();
  expect(await exited).toBe(1);
});

test.skipIf(process.platform === 'win32')('a named pipe that falls silent can be stopped', async () => {
  const path = join(scratchFolder(), 'pipe');
  execFileSync('mkfifo', [path]);
  const source = await open([path]);
  const writer = await openFile(path, 'w');
  onTestFinished(() => writer.close());
  await writer.write(kernelLines(3));
  await expect.poll(() => traceOfRecording(source.recordingPath).commands.count, patiently).toBe(3);
  source.stop();
  await source.done;
  expect(traceOfRecording(source.recordingPath).cutShort).toBe(true);
});

test('a gzipped recording opens', async () => {
  const source = await open([fixturePath('onednn.log')]);
  await source.done;
  const packed = await open([fileWith(gzipSync(readFileSync(source.recordingPath)))]);
  await packed.done;
  expect(readFileSync(packed.recordingPath)).toEqual(readFileSync(source.recordingPath));
});

test('what cannot be read fails with a plain message', async () => {
  await expect(open([join(scratchFolder(), 'missing')])).rejects.toThrow(/missing: no such file/);
  await expect(open([scratchFolder()])).rejects.toThrow('is a folder');
  await expect((await open([fileWith('hello')])).done).rejects.toThrow(UserError);
});

test('a save never replaces its input, under any name, and a failed one leaves nothing', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'engine.log');
  copyFileSync(fixturePath('cldnn-in-order.log'), path);
  linkSync(path, join(folder, 'link'));
  const source = await open([path]);
  await source.done;
  await expect(saveSource({ node, source, format: 'csv', path: join(folder, 'link') })).rejects.toThrow(
    'also the input',
  );
  const gone = { recordingPath: join(folder, 'gone.qscope') };
  await expect(saveSource({ node, source: gone, format: 'csv', path })).rejects.toThrow('no such file');
  expect(readdirSync(folder)).toEqual(['engine.log', 'link']);
  expect(readFileSync(path, 'utf8')).toBe(fixture('cldnn-in-order.log'));
});
