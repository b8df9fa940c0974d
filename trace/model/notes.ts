import * as z from 'zod/mini';

const adapter = z.object({
  name: z.string(),
  backend: z.enum(['vulkan', 'd3d12', 'metal', 'opengl', 'null', 'unknown']),
  software: z.boolean(),
});

const traceInfo = z.object({
  format: z.enum(['queuescope', 'cldnn', 'onednn', 'chrome-trace', 'opencl-intercept', 'libxsmm']),
  /** The script, page or file. */
  title: z.string(),
  /** What wrote the events, as people know it: "Queuescope engine", "PyTorch", "oneDNN 3.6". */
  producer: z.string(),
  /** The API beneath, which decides what advice is true. */
  runtime: z.enum(['webgpu', 'opencl', 'cuda', 'cpu', 'unknown']),
  adapter: z.nullable(adapter),
  order: z.nullable(z.enum(['in-order', 'out-of-order', 'waves'])),
  timing: z.nullable(z.enum(['kernel', 'pass', 'off'])),
  /** Where `CommandFlag.barrier` comes from. */
  barriers: z.enum(['engine', 'logged', 'modelled', 'unknown']),
  /** `partial`: the edges are true, and there may be more. */
  dependencies: z.enum(['complete', 'partial', 'unknown']),
  /** Time zero on the source's own clock, as decimal text because a double would round it. */
  originUs: z.nullable(z.string()),
});

/** The rare facts of a run, which travel beside the columns as JSON. */
export const noteSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('info'), info: z.partial(traceInfo) }),
  /** A setting or header line to show, such as a clDNN log's engine configuration. */
  z.object({ type: z.literal('property'), section: z.string(), key: z.string(), value: z.string() }),
  z.object({
    type: z.literal('cache'),
    name: z.string(),
    /** Null when the source does not say. */
    capacity: z.nullable(z.union([z.number(), z.literal('unbounded')])),
    /** `exclusive` entries have one user at a time; `none` is reuse that the program does by itself. */
    policy: z.enum(['lru', 'exclusive', 'none']),
    /** Each thread has entries of its own. */
    perThread: z.boolean(),
    holds: z.enum(['pipelines', 'shaders', 'bindGroups', 'buffers', 'operators', 'other']),
  }),
  /** What the source does not have, and how to get it. */
  z.object({
    type: z.literal('lack'),
    topic: z.enum(['times', 'kernels', 'dependencies', 'barriers', 'caches', 'memory']),
    message: z.string(),
  }),
  /** Input that could not be read. `count` above one stands for that many further problems. */
  z.object({
    type: z.literal('problem'),
    line: z.nullable(z.number()),
    message: z.string(),
    count: z.optional(z.number()),
  }),
  /** A fault of the profiled program: a validation error, a lost device, a cache closed while in use. */
  z.object({
    type: z.literal('error'),
    timeUs: z.number(),
    message: z.string(),
    location: z.nullable(z.string()),
  }),
  /** Events are missing from here on: a log cut short, or a limit reached. */
  z.object({ type: z.literal('cut'), line: z.nullable(z.number()), message: z.string() }),
  /** The last note of a source. Without it, the trace is still growing or was cut short. */
  z.object({
    type: z.literal('end'),
    exitCode: z.optional(z.nullable(z.number())),
    signal: z.optional(z.nullable(z.string())),
  }),
]);

export type Note = z.infer<typeof noteSchema>;
export type NoteOf<T extends Note['type']> = Omit<Extract<Note, { type: T }>, 'type'>;
export type TraceInfo = z.infer<typeof traceInfo>;
export type AdapterInfo = z.infer<typeof adapter>;
export type TimingMode = NonNullable<TraceInfo['timing']>;
