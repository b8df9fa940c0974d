import { CommandEvent, DONE, type EventOwner, HostEvent } from '../engine/events.ts';
import { EventTable } from './event-table.ts';
import { errorToSend, type Mail, type SentError } from './messages.ts';

/** Nobody awaits these themselves: the worker awaits its own twins of them. */
const NO_OWNER = null as unknown as EventOwner;

/**
 * The device thread's twins of one worker's events. A twin is dropped once the worker has said that it knows
 * the outcome; from then on the worker names the command by its row.
 */
export class ServedEvents {
  private readonly bySequence = new EventTable();
  private readonly unreported: CommandEvent[] = [];

  add(sequence: number, Kind: typeof CommandEvent = CommandEvent): CommandEvent {
    const event = new Kind(NO_OWNER);
    event.sequence = sequence;
    this.bySequence.add(event);
    this.unreported.push(event);
    return event;
  }

  readonly find = (sequence: number, row: number): CommandEvent =>
    this.bySequence.get(sequence) ?? Object.assign(new CommandEvent(NO_OWNER), { row, outcome: DONE });

  /** Failed ones stay, since whatever waits for them must fail with their error. */
  forget(sequences: number[]): void {
    for (const sequence of sequences) {
      if (this.bySequence.get(sequence)?.status === 'complete') this.bySequence.delete(sequence);
    }
  }

  unsetUserEvents(): CommandEvent[] {
    return this.unreported.filter((event) => event instanceof HostEvent && event.outcome === null);
  }

  unfinishedCommands(): CommandEvent[] {
    return this.unreported.filter((event) => !(event instanceof HostEvent));
  }

  /** What has finished since the last report, if anything. */
  report(): Mail | null {
    const settled: CommandEvent[] = [];
    const { unreported } = this;
    let kept = 0;
    for (const event of unreported) {
      if (event.outcome?.isDone) settled.push(event);
      else unreported[kept++] = event;
    }
    unreported.length = kept;
    if (settled.length === 0) return null;
    const errors: [number, SentError][] = [];
    settled.forEach(
      ({ outcome }, index) => outcome!.error && errors.push([index, errorToSend(outcome!.error)]),
    );
    return {
      type: 'settled',
      sequences: settled.map(({ sequence }) => sequence),
      rows: settled.map(({ row }) => row),
      errors,
    };
  }
}
