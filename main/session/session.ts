import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import { UserError } from '../../trace/model/user-error.ts';
import { refuseToOverwrite } from '../atomic-write.ts';
import { describeError } from '../describe-error.ts';
import { readRecordText } from '../logs/read-record-text.ts';
import { saveSource } from '../logs/save-source.ts';
import { requestSchemas } from '../protocol/requests.ts';
import type { Method, Outcome, Params, Replies, SessionEvent, SessionState } from '../protocol/types.ts';
import { StoredJson } from '../stored-json.ts';
import { examplePath, listExamples } from './examples.ts';
import { forgetRecent, listRecent, listSavedRuns, rememberRecent } from './file-lists.ts';
import { startFileRun } from './file-run.ts';
import { RunSlots, type Slot } from './run-slots.ts';
import { readRecording, type Run, type RunContext } from './run.ts';
import { Scratch } from './scratch.ts';
import { readSourceText } from './source-text.ts';
import { completePath, resolveTyped } from './typed-paths.ts';
import { watchSaves } from './watch-saves.ts';
import { startWorkloadRun } from './workload-run.ts';

/** A chatty workload changes the state far more often than anyone can read it. */
const STATE_INTERVAL_MS = 30;

type Handlers<M extends Method> = { [K in M]: (params: Params<K>) => Replies[K] | Promise<Replies[K]> };
export type Dialogs = Handlers<'chooseFiles' | 'chooseSavePath'>;

export interface SessionOptions {
  /** A plain Node executable. It may throw, and is asked only when one is needed. */
  node(): string;
  /** The desktop has them; a server does not. */
  dialogs: Dialogs | null;
}

/** Everything the app does, behind one request method. The desktop and the server only carry its messages. */
export class Session {
  private readonly options: SessionOptions;
  private readonly slots = new RunSlots();
  private readonly scratch = new Scratch();
  private readonly draft = new StoredJson('draft.json', z.string());
  private readonly listeners = new Set<(event: SessionEvent) => void>();
  private lists = listEverything();
  private lastChange: Promise<unknown> = Promise.resolve();
  private stateTimer: NodeJS.Timeout | null = null;
  private stopWatching = (): void => {};

  private readonly handlers: Handlers<Method> = {
    // In turn, so that a page that opens while the first file does never sees an empty session.
    state: () => this.lastChange.then(() => this.state()),
    run: (request) => this.change(() => this.run(request)),
    open: (request) => this.change(() => this.open(request)),
    close: () => this.change(() => this.closeRuns()),
    stop: () => this.change(() => this.slots.stop('current')),
    read: ({ runId, offset }) => readRecording(this.slots.byId(runId), offset),
    recordText: ({ runId, offset }) => readRecordText(this.slots.byId(runId).source, offset),
    sourceText: ({ location }) => readSourceText(location),
    output: ({ runId, fromChunk }) => this.slots.byId(runId).output.since(fromChunk),
    save: (request) => this.slots.saving(request.runId, (run) => this.save(run, request)),
    upload: (piece) => this.scratch.upload(piece),
    chooseFiles: (params) => this.dialogs().chooseFiles(params),
    chooseSavePath: (params) => this.dialogs().chooseSavePath(params),
    completePath: ({ prefix }) => completePath(prefix),
    exampleText: ({ id }) => readFile(examplePath(id), 'utf8'),
    draft: () => this.draft.read(),
    saveDraft: ({ text }) => this.draft.write(text).then(() => null),
  };

  constructor(options: SessionOptions) {
    this.options = options;
  }

  /** Takes anything, since it comes from a page, and never throws. */
  async request(method: unknown, params: unknown): Promise<Outcome> {
    if (typeof method !== 'string' || !Object.hasOwn(requestSchemas, method)) {
      return { ok: false, message: 'There is no such request.' };
    }
    const parsed = requestSchemas[method as Method].safeParse(params);
    if (!parsed.success) return { ok: false, message: `The parameters of ${method} are not valid.` };
    try {
      return { ok: true, value: await this.handlers[method as Method](parsed.data as never) };
    } catch (error) {
      return { ok: false, message: describeError(error) };
    }
  }

  subscribe(listener: (event: SessionEvent) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  /** Resolves once no process of the session is left. */
  async close(): Promise<void> {
    this.listeners.clear();
    await this.change(() => this.closeRuns());
    await this.scratch.remove();
  }

  private async state(): Promise<SessionState> {
    const lists = await this.lists;
    return {
      ...lists,
      host: this.options.dialogs === null ? 'server' : 'desktop',
      workingDirectory: process.cwd(),
      current: this.slots.stateOf('current'),
      baseline: this.slots.stateOf('baseline'),
    };
  }

  private async publish(): Promise<void> {
    const state = await this.state();
    for (const listener of this.listeners) listener({ type: 'state', state });
  }

  private publishSoon(): void {
    if (this.stateTimer !== null) return;
    this.stateTimer = setTimeout(() => {
      this.stateTimer = null;
      void this.publish();
    }, STATE_INTERVAL_MS).unref();
  }

  private refreshLists(): Promise<void> {
    this.lists = listEverything();
    return this.publish();
  }

  /** Runs start and stop one at a time, however fast the requests come. */
  private change(work: () => Promise<void>): Promise<null> {
    const changed = this.lastChange.then(work).finally(() => this.refreshLists());
    this.lastChange = changed.catch(() => {});
    return changed.then(() => null);
  }

  private async start(slot: Slot, starter: (context: RunContext) => Promise<Run>): Promise<Run> {
    const scratchFolder = await this.scratch.newFolder();
    const run = await starter({
      node: this.options.node(),
      scratchFolder,
      onChange: () => this.publishSoon(),
    });
    void run.finished.then(() => this.refreshLists());
    await this.slots.put(slot, run, scratchFolder);
    return run;
  }

  private async run(request: Params<'run'>): Promise<void> {
    this.stopWatching();
    // First, so that two workloads never share the GPU.
    await this.slots.stop('current');
    const { workload, rerunOnSave } = request;
    await this.start('current', (context) => startWorkloadRun(request, context));
    if (rerunOnSave && workload.kind === 'script') {
      this.stopWatching = watchSaves(resolveTyped(workload.path), () => void this.request('run', request));
    }
  }

  private async open({ paths: given, follow, as }: Params<'open'>): Promise<void> {
    const paths = given.map((path) => (path === '-' ? path : resolveTyped(path)));
    const run = await this.start(as, (context) => startFileRun(paths, follow, context));
    if (as === 'current') this.stopWatching();
    await rememberRecent(paths.filter((path) => path !== '-' && !this.scratch.holds(path)));
    void run.finished.then(() => run.state.status === 'failed' && this.change(() => forgetRecent(paths)));
  }

  private async closeRuns(): Promise<void> {
    this.stopWatching();
    await this.slots.clear();
  }

  private async save(
    { source, inputs }: Run,
    { path: typed, format, overwrite }: Params<'save'>,
  ): Promise<Replies['save']> {
    const path = resolveTyped(typed);
    await refuseToOverwrite(inputs, path);
    if (!overwrite && existsSync(path)) return { saved: false, reason: 'exists' };
    await saveSource({ node: this.options.node(), source, format, path });
    if (format === 'qscope') await rememberRecent([path]);
    await this.refreshLists();
    return { saved: true, path };
  }

  private dialogs(): Dialogs {
    if (this.options.dialogs === null) throw new UserError('Only the desktop app has file dialogs.');
    return this.options.dialogs;
  }
}

async function listEverything(): Promise<Pick<SessionState, 'examples' | 'recent' | 'savedRuns'>> {
  const [examples, recent, savedRuns] = await Promise.all([listExamples(), listRecent(), listSavedRuns()]);
  return { examples, recent, savedRuns };
}
