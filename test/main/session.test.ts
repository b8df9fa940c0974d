import { readdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { isComplete } from '../../trace/model/trace.ts';
import { connectToSession, patiently } from '../support/session-client.ts';
import { traceOfRecording } from '../support/traces.ts';

describe('a session', () => {
  it('saves every run unasked, and says where and how much', async () => {
    const session = await connectToSession();
    await session.runScript(`console.log('the password is ' + 6 * 7)`);
    const run = await session.settled();
    expect(await session.outputOf(run)).toBe('the password is 42\n');
    expect(isComplete(traceOfRecording(run.path))).toBe(true);
    expect(readFileSync(run.path, 'latin1')).not.toContain('password');
    expect((await session.ask('state', {})).savedRuns).toMatchObject({
      directory: join(session.home, 'runs'),
      count: 1,
      bytes: statSync(run.path).size,
    });
  });

  it.each([
    ['throws', 'const n: number = 1;\n\n  throw new RangeError(`too ${n}`);', 'RangeError: too 1', 3],
    ['does not parse', 'const fine = 1;\nconst = 2;', 'Expected identifier but found "="', 2],
  ])('points at the line where a draft %s', async (_, text, error, line) => {
    const session = await connectToSession();
    await session.run({ kind: 'draft', text });
    expect(await session.settled()).toMatchObject({ status: 'failed', error, errorAt: { line } });
  });

  it('reruns a script when it is saved, and keeps the run before as the baseline', async () => {
    const session = await connectToSession();
    const first = await session.runScript(`console.log('one')`, 'watched.mjs', true);
    await session.settled();
    writeFileSync(join(session.home, 'new'), `console.log('two')`);
    renameSync(join(session.home, 'new'), join(session.home, 'watched.mjs'));
    await vi.waitFor(
      async () => expect(await session.outputOf(await session.current())).toBe('two\n'),
      patiently,
    );
    expect((await session.ask('state', {})).baseline?.id).toBe(first.id);
  });

  it('keeps a chosen baseline over reruns, and drops an earlier run when a file is opened', async () => {
    const session = await connectToSession();
    const baseline = async () => (await session.ask('state', {})).baseline;
    const runToEnd = () => session.runScript('').then(session.settled);
    const { path } = await runToEnd();
    await runToEnd();
    await session.ask('open', { paths: [path], follow: false, as: 'current' });
    expect(await baseline()).toBeNull();

    await session.ask('open', { paths: [path], follow: false, as: 'baseline' });
    await runToEnd();
    await runToEnd();
    expect(await baseline()).toMatchObject({ path, request: null });
  });

  it('takes ~ for the home folder in a typed path', async () => {
    const session = await connectToSession();
    const path = join(session.home, 'mine.mjs');
    writeFileSync(path, '');
    expect(await session.ask('completePath', { prefix: '~/mi' })).toEqual([path]);
    await session.run({ kind: 'script', path: '~/mine.mjs' });
    const { id: runId } = await session.settled();
    expect(await session.ask('save', { runId, path: '~/a.csv', format: 'csv', overwrite: false })).toEqual({
      saved: true,
      path: join(session.home, 'a.csv'),
    });
  });

  it('finishes a save before it closes the run', async () => {
    const session = await connectToSession();
    const log = join(session.home, 'trace.json');
    writeFileSync(log, '[{"ph":"X","name":"step","ts":1,"dur":2,"pid":1,"tid":1}]');
    await session.ask('open', { paths: [log], follow: false, as: 'current' });
    const { id: runId } = await session.settled();
    const path = join(session.home, 'copy.qscope');
    const saved = session.send('save', { runId, path, format: 'qscope', overwrite: false });
    await session.ask('close', {});
    expect(traceOfRecording(path).spans.count).toBe(1);
    expect((await saved).ok).toBe(true);
  });

  it('saves a copy, asks before replacing a file, and never replaces its input', async () => {
    const session = await connectToSession();
    await session.runScript('');
    const { id: runId, path: original } = await session.settled();
    const save = (path: string, overwrite: boolean) =>
      session.ask('save', { runId, path, format: 'qscope', overwrite });

    const copy = join(session.home, 'copy.qscope');
    writeFileSync(copy, 'precious');
    expect(await save(copy, false)).toEqual({ saved: false, reason: 'exists' });
    expect(readFileSync(copy, 'utf8')).toBe('precious');
    expect(await save(copy, true)).toEqual({ saved: true, path: copy });
    expect(traceOfRecording(copy).info.title).toBe('workload.mjs');

    symlinkSync(original, join(session.home, 'link.qscope'));
    await expect(save(join(session.home, 'link.qscope'), true)).rejects.toThrow(/also the input/);
    await expect(save(join(session.home, 'workload.mjs'), true)).rejects.toThrow(/also the input/);
  });

  it('remembers the draft and recent files after being killed', async () => {
    const first = await connectToSession();
    await first.runScript('');
    const { path } = await first.settled();
    await first.ask('open', { paths: [path], follow: false, as: 'current' });
    await first.ask('saveDraft', { text: 'unsaved ✎' });
    first.server.child.kill('SIGKILL');
    await first.server.close();

    const second = await connectToSession(first.home);
    expect(await second.ask('draft', {})).toBe('unsaved ✎');
    expect((await second.ask('state', {})).recent.map((file) => file.path)).toEqual([path]);
    await second.server.close();
    expect(readdirSync(join(first.home, 'scratch'))).toEqual([]);
  });

  it('does not run a script that is opened as a file, nor list it as recent', async () => {
    const session = await connectToSession();
    const path = join(session.home, 'trace.mjs');
    writeFileSync(
      path,
      `import('node:fs').then((fs) => fs.writeFileSync(import.meta.dirname + '/ran', ''));`,
    );
    await session.ask('open', { paths: [path], follow: false, as: 'current' });
    expect((await session.settled()).status).toBe('failed');
    expect(readdirSync(session.home)).not.toContain('ran');
    expect((await session.ask('state', {})).recent).toEqual([]);
  });

  it('keeps an upload inside its scratch folder', async () => {
    const session = await connectToSession();
    const begun = await session.ask('upload', {
      uploadId: null,
      name: '../../../up.log',
      bytes: Buffer.from('ab'),
    });
    const { path } = await session.ask('upload', {
      uploadId: begun.uploadId,
      name: 'x',
      bytes: Buffer.from('cd'),
    });
    expect(path.startsWith(join(session.home, 'scratch', String(session.server.child.pid)))).toBe(true);
    expect(readFileSync(path, 'utf8')).toBe('abcd');
  });
});
