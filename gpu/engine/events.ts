import { NO_ROW } from '../../trace/model/kinds.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { EngineEvent, UserEvent } from './handles.ts';

/** What the commands of one submit share, so that the engine need not keep their events. */
export interface Outcome {
  isDone: boolean;
  error: Error | null;
}

export const DONE: Outcome = { isDone: true, error: null };

/** The thread's side of the engine, as far as an event needs it. */
export interface EventOwner {
  waitFor(events: readonly CommandEvent[]): Promise<void>;
  settleUserEvent(event: CommandEvent, error: Error | null): void;
}

abstract class Awaitable implements EngineEvent {
  readonly owner: EventOwner;

  constructor(owner: EventOwner) {
    this.owner = owner;
  }

  abstract get status(): EngineEvent['status'];

  // oxlint-disable-next-line unicorn/no-thenable -- awaiting an event is the point
  then<A = void, B = never>(
    onDone?: ((value: void) => A | PromiseLike<A>) | null,
    onFailed?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return this.owner.waitFor(membersOf([this], this.owner)).then(onDone, onFailed);
  }
}

/** One command's progress. It refers to no other event, so a finished one holds nothing alive. */
export class CommandEvent extends Awaitable {
  /** Its row in `commands` once issued, which later commands need for their edges. */
  row: number = NO_ROW;
  /** Null until it is issued. */
  outcome: Outcome | null = null;
  /** A user event not yet set, or a command that waits for one. */
  isHeld = false;
  wave = -1;
  /** The number by which a worker and the device thread both know it. */
  sequence = -1;

  get status(): EngineEvent['status'] {
    if (!this.outcome?.isDone) return 'pending';
    return this.outcome.error === null ? 'complete' : 'failed';
  }
}

export function outcomeOf(error: Error | null): Outcome {
  return error === null ? DONE : { isDone: true, error };
}

export class HostEvent extends CommandEvent implements UserEvent {
  override isHeld = true;

  complete(): void {
    if (this.outcome === null) this.owner.settleUserEvent(this, null);
  }

  fail(error: Error): void {
    if (this.outcome !== null) return;
    this.owner.settleUserEvent(
      this,
      error instanceof Error ? error : new UserError(String(error ?? 'A user event failed.')),
    );
  }
}

/** Stands for its members, and is no command itself. */
export class GroupEvent extends Awaitable {
  readonly members: readonly CommandEvent[];

  constructor(owner: EventOwner, events: readonly EngineEvent[]) {
    super(owner);
    this.members = [...new Set(membersOf(events, owner))];
  }

  get status(): EngineEvent['status'] {
    const statuses = this.members.map((member) => member.status);
    return statuses.includes('pending') ? 'pending' : statuses.includes('failed') ? 'failed' : 'complete';
  }
}

/** The events with each group replaced by its members. */
export function membersOf(events: readonly EngineEvent[], owner: EventOwner): CommandEvent[] {
  if (!Array.isArray(events)) throw new UserError('Give the events to wait for as an array.');
  const members: CommandEvent[] = [];
  for (const event of events) {
    if (!(event instanceof Awaitable) || event.owner !== owner) {
      throw new UserError('Only events that this engine returned on this thread can be waited for.');
    }
    if (event instanceof GroupEvent) for (const member of event.members) members.push(member);
    else members.push(event as CommandEvent);
  }
  return members;
}
