import { UserError } from '../../../trace/model/user-error.ts';
import type { GpuTimer } from '../../timing/gpu-timer.ts';
import type { CommandEvent } from '../events.ts';
import type { EngineStats } from '../handles.ts';
import type { Request } from '../request.ts';
import { Arena } from './arena.ts';
import { type Command, CommandPool } from './command.ts';
import type { DeviceContext } from './device-context.ts';
import { Encoder } from './encoder.ts';
import { Failures } from './failures.ts';
import { Issuer } from './issuer.ts';
import { Resources } from './resources.ts';
import { Scheduler } from './scheduler.ts';
import { type SubmissionListener, Submissions } from './submissions.ts';
import { TimeReader } from './time-reader.ts';

/** Where `ready` and the workers start to wait, unless the in-flight limit is lower. */
const USUAL_BACKLOG = 8192;
/** `waves` gains from every command that it sees, so a short `await` does not make it issue. */
const WAVES_IDLE_MS = 25;

/** The queue itself, on the device thread: it takes commands in, and says when things have moved on. */
export class DeviceQueue implements SubmissionListener {
  readonly context: DeviceContext;
  readonly resources: Resources;
  readonly failures: Failures;
  readonly times: TimeReader | null;
  /** Called whenever an event may have finished or the backlog shrunk. */
  readonly progressListeners = new Set<() => void>();
  /** Why nothing can run any more. */
  broken: Error | null = null;
  /** Waits for events that are under way. */
  waitCount = 0;
  private readonly commands = new CommandPool();
  private readonly submissions: Submissions;
  private readonly issuer: Issuer;
  private readonly scheduler: Scheduler;
  private readonly unsetUserEvents = new Set<CommandEvent>();
  private readonly backlogLimit: number;
  private lastEncoded: CommandEvent | null = null;
  private idleFlushIsSet = false;
  private enqueuedLately = false;
  private progressIsDue = false;

  constructor(context: DeviceContext, timer: GpuTimer | null) {
    const { device, poll, log, facts } = context;
    const arena = new Arena(device);
    const encoder = new Encoder(context, arena, timer);
    this.context = context;
    this.resources = new Resources(context, arena, encoder);
    this.failures = new Failures(log);
    this.times = timer && new TimeReader(timer, context);
    this.submissions = new Submissions(context, encoder, this.times, this);
    this.issuer = new Issuer(context, arena, encoder, this.submissions);
    this.scheduler = new Scheduler(facts.settings, this.resources.buffers, this.submissions, (command) =>
      this.issue(command),
    );
    this.backlogLimit = Math.min(USUAL_BACKLOG, 2 * facts.settings.inFlightLimit);
    void device.lost.then(({ reason, message }) => {
      poll.release();
      this.onDeviceBroken(
        new UserError(`The GPU device was lost (${reason}): ${message.trim().split('\n')[0]}`),
      );
    });
  }

  get hasRoom(): boolean {
    return this.scheduler.backlog < this.backlogLimit;
  }

  /** Throws only before anything has changed. `staging` is where a readback goes. */
  enqueue(request: Request, event: CommandEvent, launch: number, staging: GPUBuffer | null): void {
    const command = this.commands.take();
    command.takeOver(request);
    try {
      this.resources.attachBuffers(command, request);
    } catch (error) {
      this.commands.giveBack(command);
      throw error;
    }
    command.event = event;
    command.thread = this.context.log.track;
    command.launch = launch;
    command.staging = staging;
    command.error ??= this.broken;
    if (command.error === null) this.resources.prepare(command, request.kernel);
    this.scheduler.add(command);
    this.flushWhenIdle();
  }

  /** Tells it that workers are talking, so that the thread stays quick to answer them. */
  stayAwake(): void {
    this.submissions.pacer.wake();
  }

  addUserEvent(event: CommandEvent): void {
    this.unsetUserEvents.add(event);
    if (this.broken !== null) this.settleUserEvent(event, this.broken);
  }

  settleUserEvent(event: CommandEvent, error: Error | null): void {
    if (!this.unsetUserEvents.delete(event)) return;
    this.scheduler.settleUserEvent(event, error);
    // A wait may be for what was just freed, and should not sit out the lull that `waves` looks for.
    if (this.waitCount > 0) setImmediate(() => this.flush());
    else this.flushWhenIdle();
    this.reportProgress();
  }

  failUserEvents(error: Error): void {
    for (const event of this.unsetUserEvents) this.settleUserEvent(event, error);
  }

  flush(): void {
    this.scheduler.flush();
    this.reportProgress();
  }

  /** Whether waiting for it could last for ever without a flush. */
  needsFlush({ outcome }: CommandEvent): boolean {
    return outcome === null || outcome === this.submissions.open;
  }

  /** Events that between them cover every command enqueued so far. Call it after a flush. */
  frontier(): CommandEvent[] {
    const events = this.scheduler.unissuedEvents();
    if (this.lastEncoded !== null) events.push(this.lastEncoded);
    return events;
  }

  stats(): EngineStats {
    const { liveBytes, idleBytes } = this.resources.pool;
    return {
      waiting: this.scheduler.waiting,
      inFlight: this.submissions.inFlight,
      liveBytes,
      idleBytes,
      barriers: this.issuer.barriers,
    };
  }

  async destroy(): Promise<void> {
    const { device, log } = this.context;
    this.broken ??= new UserError('The engine is closed.');
    await this.times?.finish();
    this.resources.clear();
    log.recorder.flush();
    device.destroy();
  }

  onSubmissionDone(): void {
    this.scheduler.resume();
    this.reportProgress();
  }

  onDeviceBroken(error: Error): void {
    if (this.broken !== null) return;
    this.broken = error;
    this.failures.add(error, '');
    this.submissions.failAll(error);
    // A submit can be deep inside the scheduler, which must get to its end first.
    queueMicrotask(() => {
      this.failUserEvents(error);
      this.scheduler.resume();
      this.flush();
    });
  }

  private issue(command: Command): void {
    command.error ??= this.broken;
    this.issuer.issue(command);
    if (command.error === null) this.lastEncoded = command.event;
    else this.failures.add(command.error, command.location);
    this.resources.detachBuffers(command);
    this.commands.giveBack(command);
  }

  /** Once for a whole burst of news, since thousands of reads may be listening. */
  private reportProgress(): void {
    if (this.progressIsDue) return;
    this.progressIsDue = true;
    queueMicrotask(() => {
      this.progressIsDue = false;
      for (const listener of this.progressListeners) listener();
    });
  }

  /** Its timer keeps the process alive, so work is done even if the program never waits for it. */
  private flushWhenIdle(): void {
    this.enqueuedLately = true;
    if (this.idleFlushIsSet) return;
    this.idleFlushIsSet = true;
    if (this.context.facts.settings.order === 'waves') this.flushAfterLull();
    else setImmediate(() => this.idleFlush());
  }

  private flushAfterLull(): void {
    this.enqueuedLately = false;
    setTimeout(() => (this.enqueuedLately ? this.flushAfterLull() : this.idleFlush()), WAVES_IDLE_MS);
  }

  private idleFlush(): void {
    this.idleFlushIsSet = false;
    this.flush();
    const { log } = this.context;
    log.commit(log.nowUs());
  }
}
