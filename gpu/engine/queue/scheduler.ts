import { type CommandEvent, outcomeOf } from '../events.ts';
import type { Settings } from '../options.ts';
import type { Buffers } from './buffers.ts';
import { type Command, MOST_POOLED_COMMANDS } from './command.ts';
import { Gate } from './gate.ts';
import type { Submissions } from './submissions.ts';
import { Waves } from './waves.ts';

/** Past either, `waves` issues what it has, at the price of a barrier or two, so that memory stays flat. */
const MOST_PENDING_COMMANDS = MOST_POOLED_COMMANDS;
const MOST_PENDING_BYTES = 512 * 2 ** 20;

/** Decides when each command is issued: past its user events, in its wave, and within the in-flight limit. */
export class Scheduler {
  private readonly gate = new Gate();
  private readonly waves: Waves | null;
  private readonly inFlightLimit: number;
  private readonly buffers: Buffers;
  private readonly submissions: Submissions;
  private readonly issue: (command: Command) => void;
  /** In their final order, waiting for room on the device. Those before `nextThrottled` have gone. */
  private throttled: Command[] = [];
  private nextThrottled = 0;

  constructor(
    settings: Settings,
    buffers: Buffers,
    submissions: Submissions,
    issue: (command: Command) => void,
  ) {
    this.waves = settings.order === 'waves' ? new Waves() : null;
    this.inFlightLimit = settings.inFlightLimit;
    this.buffers = buffers;
    this.submissions = submissions;
    this.issue = issue;
  }

  /** Commands that only the device's speed keeps from being finished. */
  get backlog(): number {
    return this.submissions.inFlight + this.throttled.length - this.nextThrottled;
  }

  get waiting(): number {
    return this.gate.held.size + (this.waves?.count ?? 0) + this.throttled.length - this.nextThrottled;
  }

  add(command: Command): void {
    if (this.gate.holds(command)) command.copyValues();
    else this.order(command);
  }

  settleUserEvent(event: CommandEvent, error: Error | null): void {
    event.outcome = outcomeOf(error);
    for (const command of this.gate.open(event)) this.order(command);
  }

  flush(): void {
    this.waves?.drain((command) => this.throttle(command));
    this.submissions.submit();
  }

  /** Call when the device has room again. */
  resume(): void {
    const { throttled, submissions } = this;
    if (throttled.length === 0) return;
    while (this.nextThrottled < throttled.length && submissions.inFlight < this.inFlightLimit) {
      this.issue(throttled[this.nextThrottled++]);
    }
    if (this.nextThrottled * 2 >= throttled.length) {
      this.throttled = throttled.slice(this.nextThrottled);
      this.nextThrottled = 0;
    }
    submissions.submit();
  }

  /** After a flush: events that, with the last one issued, cover every command so far. */
  unissuedEvents(): CommandEvent[] {
    const commands = [...this.gate.held, ...this.throttled.slice(this.nextThrottled)];
    return commands.map(({ event }) => event);
  }

  private order(command: Command): void {
    const { waves } = this;
    if (waves === null) return this.throttle(command);
    command.copyValues();
    waves.add(command);
    const bytes = waves.copiedBytes + this.buffers.lingeringBytes;
    if (waves.count >= MOST_PENDING_COMMANDS || bytes > MOST_PENDING_BYTES) this.flush();
  }

  private throttle(command: Command): void {
    if (this.throttled.length === 0 && this.submissions.inFlight < this.inFlightLimit)
      return this.issue(command);
    command.copyValues();
    this.throttled.push(command);
    this.submissions.submit();
  }
}
