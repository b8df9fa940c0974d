import * as z from 'zod/mini';
import { adapterChoices, timingModes } from '../../trace/recording/run-environment.ts';

const path = z.string().check(z.minLength(1), z.maxLength(4096));
const id = z.int().check(z.nonnegative());
const offset = z.int().check(z.nonnegative());
const nothing = z.object({});

const workload = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('example'), id: z.string() }),
  z.object({ kind: z.literal('script'), path }),
  z.object({ kind: z.literal('page'), url: z.string() }),
  /** The editor's text, as TypeScript. */
  z.object({ kind: z.literal('draft'), text: z.string() }),
]);

export const saveFormats = ['qscope', 'chrome', 'csv', 'jsonl', 'cldnn'] as const;

/** The parameters of everything that the UI may ask for. `Replies` says what comes back. */
export const requestSchemas = {
  state: nothing,
  run: z.object({
    workload,
    args: z.array(z.string()),
    timing: z.enum(timingModes),
    adapter: z.enum(adapterChoices),
    /** Scripts only: run again whenever the file is saved. */
    rerunOnSave: z.boolean(),
  }),
  /** Stops the workload, or the reading of a file, and keeps what has arrived. */
  stop: nothing,
  /** Back to the start screen. */
  close: nothing,
  open: z.object({
    /** Several paths are logs of one run, to be joined. */
    paths: z.array(path).check(z.minLength(1), z.maxLength(8)),
    /** Keep reading as the file grows. */
    follow: z.boolean(),
    as: z.enum(['current', 'baseline']),
  }),
  /** The next bytes of a run's recording. Waits until there are some, or the run is over. */
  read: z.object({ runId: id, offset }),
  /** The record at an event's `textOffset`. */
  recordText: z.object({ runId: id, offset }),
  /** A few lines around a `file:line`, if that script is on this machine. */
  sourceText: z.object({ location: path }),
  save: z.object({ runId: id, path, format: z.enum(saveFormats), overwrite: z.boolean() }),
  /** A dropped file has no path, so its bytes come over in pieces. Pass a null id with the first. */
  upload: z.object({ uploadId: z.nullable(id), name: path, bytes: z.instanceof(Uint8Array) }),
  /** Native dialogs, for the desktop only. */
  chooseFiles: z.object({ purpose: z.enum(['log', 'script']) }),
  chooseSavePath: z.object({ suggestedName: path }),
  /** Completes a typed path, where there are no native dialogs. */
  completePath: z.object({ prefix: z.string() }),
  exampleText: z.object({ id: z.string() }),
  draft: nothing,
  saveDraft: z.object({ text: z.string() }),
  /** The workload's output from this chunk on. */
  output: z.object({ runId: id, fromChunk: offset }),
};

export type Method = keyof typeof requestSchemas;
export type Params<M extends Method> = z.infer<(typeof requestSchemas)[M]>;
export type Workload = z.infer<typeof workload>;
export type SaveFormat = (typeof saveFormats)[number];
