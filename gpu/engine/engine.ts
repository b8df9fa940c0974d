import { type MessagePort, threadId, type Worker, type WorkerOptions } from 'node:worker_threads';
import { CommandKind, SpanKind } from '../../trace/model/kinds.ts';
import type { AdapterInfo } from '../../trace/model/notes.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { Cache } from '../caches/cache.ts';
import type { CacheOptions } from '../caches/cache-description.ts';
import type { TakeAndReturnCache } from '../caches/take-and-return-cache.ts';
import { ThreadCaches } from '../caches/thread-caches.ts';
import { startWorker } from '../threads/start-worker.ts';
import { checkOptions } from './check-options.ts';
import { describeKernelRun } from './describe-kernel-run.ts';
import * as transfers from './describe-transfers.ts';
import { CommandEvent, type EventOwner, GroupEvent, HostEvent, membersOf } from './events.ts';
import type {
  CommandOptions,
  CopyOptions,
  EngineBuffer,
  EngineEvent,
  EngineStats,
  HostData,
  Kernel,
  KernelSource,
  RangeOptions,
  RunOptions,
  UserEvent,
} from './handles.ts';
import type { EngineFacts, Order } from './options.ts';
import type { Call, QueueLink } from './queue-link.ts';
import { NO_EVENTS, Request } from './request.ts';
import { LocationSampler } from './thread-log.ts';

/** Each thread counts in a range of its own, so no two buffers share an id. The plain 0 keeps V8 on small integers. */
let lastBufferId = threadId === 0 ? 0 : threadId * 2 ** 36;

const BUFFER_OPTIONS = ['label'];

/** One thread's handle on a GPU queue. The device thread and its workers all use this same class. */
export class Engine {
  readonly order: Order;
  readonly adapter: AdapterInfo;
  readonly limits: EngineFacts['limits'];
  readonly features: readonly string[];
  private readonly link: QueueLink;
  private readonly caches: ThreadCaches;
  private readonly locations: LocationSampler;
  private readonly request = new Request();
  private readonly openSpans: string[] = [];
  private readonly eventOwner: EventOwner;
  private closing: Promise<void> | null = null;

  /** Use `createEngine` or `joinEngine`. */
  constructor(link: QueueLink) {
    const { settings, adapter, limits, features, isRecorded } = link.facts;
    this.order = settings.order;
    this.adapter = adapter;
    this.limits = limits;
    this.features = features;
    this.link = link;
    this.caches = new ThreadCaches(link);
    this.locations = new LocationSampler(isRecorded);
    this.eventOwner = {
      waitFor: (events) => link.wait(events, this.call('wait')),
      settleUserEvent: (event, error) => link.settleUserEvent(event, error),
    };
  }

  /** A buffer with a copy of the data, or of zeros. `zeroed: false` skips clearing reused memory. */
  buffer(
    contents: HostData | { bytes: number; zeroed?: boolean; label?: string },
    options?: { label?: string },
  ): EngineBuffer {
    const startUs = this.begin();
    const hasData = transfers.isHostData(contents);
    const bytes = hasData ? contents.byteLength : contents?.bytes;
    if (!transfers.isByteCount(bytes)) {
      throw new UserError('A buffer needs a typed array, an ArrayBuffer or a whole number of { bytes }.');
    }
    if (options !== undefined) checkOptions('buffer', options, BUFFER_OPTIONS);
    const label = options?.label ?? (hasData ? '' : (contents.label ?? ''));
    const buffer = { id: ++lastBufferId, bytes, label: String(label) };
    this.link.createBuffer(buffer, hasData ? bytes === 0 : contents.zeroed !== false, startUs);
    this.caches.noteCreated(buffer);
    this.end('buffer', startUs);
    if (hasData) this.write(buffer, contents);
    return buffer;
  }

  /** Gives its memory back to the pool, once the commands already enqueued on it allow. */
  release(buffer: EngineBuffer): void {
    if (this.closing !== null) return;
    const startUs = this.begin();
    transfers.checkBuffer(buffer, 'release');
    this.link.releaseBuffer(buffer.id, startUs);
    this.end('release', startUs);
  }

  /** Compiles WGSL, or finds it in the pipeline cache. What it reads and writes comes from the code. */
  kernel(source: KernelSource): Kernel {
    const startUs = this.begin();
    if (typeof source?.code !== 'string') throw new UserError('A kernel needs its WGSL as { code }.');
    for (const name in source.constants) {
      if (!Number.isFinite(source.constants[name]))
        throw new UserError(`The constant ${name} must be a finite number, not ${source.constants[name]}.`);
    }
    const kernel = this.link.compile(source, this.locations.take());
    this.end('kernel', startUs);
    return kernel;
  }

  run(kernel: Kernel, options: RunOptions): EngineEvent {
    const startUs = this.begin();
    describeKernelRun(this.request, kernel, options, this.limits.maxComputeWorkgroupsPerDimension);
    const { onlyKernel, meaningfulNames } = this.link.facts.settings;
    if (meaningfulNames) this.request.name = [...new Set([...this.openSpans, kernel.name])].join('/');
    const isSkipped = onlyKernel !== '' && onlyKernel !== kernel.name && onlyKernel !== this.request.name;
    return isSkipped ? this.group(options.waitFor ?? []) : this.enqueue(startUs, options);
  }

  /** Uploads the data as it is now; the caller may change it afterwards. */
  write(target: EngineBuffer, data: HostData, options: Omit<RangeOptions, 'bytes'> = {}): EngineEvent {
    const startUs = this.begin();
    transfers.describeUpload(this.request, target, data, options);
    return this.enqueue(startUs, options);
  }

  copy(source: EngineBuffer, target: EngineBuffer, options: CopyOptions = {}): EngineEvent {
    const startUs = this.begin();
    transfers.describeCopy(this.request, source, target, options);
    return this.enqueue(startUs, options);
  }

  clear(target: EngineBuffer, options: RangeOptions = {}): EngineEvent {
    const startUs = this.begin();
    transfers.describeClear(this.request, target, options);
    return this.enqueue(startUs, options);
  }

  /** The contents after the commands enqueued so far. */
  async read(source: EngineBuffer, options: RangeOptions = {}): Promise<ArrayBuffer> {
    const startUs = this.begin();
    transfers.describeReadback(this.request, source, options);
    this.completeRequest(startUs, options, this.locations.take());
    return this.link.read(this.request, new CommandEvent(this.eventOwner));
  }

  /** A command that does nothing but wait for the events. With none, it is complete at once. */
  marker(waitFor: readonly EngineEvent[] = [], name = 'marker'): EngineEvent {
    const startUs = this.begin();
    if (waitFor.length === 0) return this.group([]);
    this.request.begin(CommandKind.marker, String(name));
    return this.enqueue(startUs, { waitFor });
  }

  /** One event for many, with no command. */
  group(events: readonly EngineEvent[]): EngineEvent {
    return new GroupEvent(this.eventOwner, events);
  }

  userEvent(): UserEvent {
    this.begin();
    const event = new HostEvent(this.eventOwner);
    this.link.addUserEvent(event);
    return event;
  }

  /** Submits now. Without it, that happens when the thread next waits or goes idle. */
  flush(): void {
    const startUs = this.begin();
    this.link.flush();
    this.end('flush', startUs);
  }

  async wait(events: readonly EngineEvent[]): Promise<void> {
    return this.eventOwner.waitFor(membersOf(events, this.eventOwner));
  }

  /** Waits for every command enqueued so far, and rejects with a failure that nobody has seen yet. */
  async finish(): Promise<void> {
    this.begin();
    return this.link.finish(this.call('finish'));
  }

  /** Waits only while the device is far behind. Await it in a long loop, and memory stays flat. */
  async ready(): Promise<void> {
    const startUs = this.begin();
    return this.link.ready({ name: 'ready', startUs, location: this.locations.sample(startUs) });
  }

  /** Finishes, and then frees the memory that the pools keep. */
  async releasePendingMemory(): Promise<void> {
    await this.finish();
    this.link.releaseIdleMemory();
  }

  stats(): EngineStats {
    this.begin();
    return this.link.stats();
  }

  /** Shows `work` on this thread's track: as host work, or as a label if it returns a promise. */
  span<T>(name: string, work: () => T): T {
    if (typeof name !== 'string') throw new UserError('A span needs a name.');
    const { log } = this.link;
    const startUs = log.nowUs();
    let result: T | undefined;
    this.openSpans.push(name);
    try {
      result = work();
    } finally {
      this.openSpans.pop();
      if (!(result instanceof Promise)) log.span(SpanKind.host, name, startUs, log.nowUs());
    }
    if (!(result instanceof Promise)) return result;
    return result.finally(() => log.span(SpanKind.annotation, name, startUs, log.nowUs())) as T;
  }

  /** Each thread has entries of its own, looks them up without a lock, and loses them when it ends. */
  threadLocalCache<V>(options: CacheOptions<V>): Cache<V> {
    this.begin();
    return this.caches.cache(options, false);
  }

  /** One set of entries for all threads. Values must be plain data, as buffers and kernels are. */
  sharedCache<V>(options: CacheOptions<V>): Cache<V> {
    this.begin();
    return this.caches.cache(options, true);
  }

  /** For looking up by `Signature`. */
  operatorCache<V>(options: CacheOptions<V> & { shared?: boolean }): Cache<V> {
    this.begin();
    return this.caches.cache({ holds: 'operators', ...options }, options.shared ?? false);
  }

  /** An entry has one user at a time, so a key may have several. */
  takeAndReturnCache<V>(options: CacheOptions<V> & { shared?: boolean }): TakeAndReturnCache<V> {
    this.begin();
    return this.caches.takeAndReturnCache(options, options.shared ?? false);
  }

  /** This thread's working memory, of at least that size. It is good until the slot is next asked for. */
  scratch(bytes: number, slot = ''): EngineBuffer {
    if (!transfers.isByteCount(bytes))
      throw new UserError(`scratch needs a whole number of bytes, not ${bytes}.`);
    return this.caches.scratch(bytes, slot, (size) =>
      this.buffer({ bytes: size, zeroed: false, label: `scratch ${slot}`.trim() }),
    );
  }

  /** Starts a worker thread, which gets this engine and `data` from `joinEngine()`. */
  startWorker(script: string | URL, data?: unknown, options: Omit<WorkerOptions, 'workerData'> = {}): Worker {
    this.begin();
    return startWorker(this.link, script, data, options);
  }

  /** For a worker started in another way: transfer this port to it, and pass it to `joinEngine`. */
  share(name = ''): MessagePort {
    this.begin();
    return this.link.share(name).port;
  }

  /** Finishes the work and frees the device. On a worker, it leaves the engine to the other threads. */
  close(): Promise<void> {
    if (this.closing === null) {
      const cacheFault = this.caches.closeAll();
      this.closing = this.link.close(this.call('close')).then(() => {
        if (cacheFault !== null) throw cacheFault;
      });
    }
    return this.closing;
  }

  private begin(): number {
    if (this.closing !== null) throw new UserError('The engine is closed.');
    return this.link.log.nowUs();
  }

  private end(name: string, startUs: number): void {
    const { log } = this.link;
    log.span(SpanKind.api, name, startUs, log.nowUs());
  }

  private call(name: string): Call {
    return { name, startUs: this.link.log.nowUs(), location: this.locations.take() };
  }

  private enqueue(startUs: number, options: CommandOptions): EngineEvent {
    this.completeRequest(startUs, options, this.locations.sample(startUs));
    const event = new CommandEvent(this.eventOwner);
    this.link.enqueue(this.request, event);
    this.request.end();
    return event;
  }

  private completeRequest(startUs: number, { waitFor }: CommandOptions, location: string): void {
    this.request.waits = waitFor === undefined ? NO_EVENTS : membersOf(waitFor, this.eventOwner);
    this.request.startUs = startUs;
    this.request.location = location;
  }
}
