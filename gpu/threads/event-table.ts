import type { CommandEvent } from '../engine/events.ts';

/** More than a worker usually has unfinished. */
const SLOTS = 2 ** 14;

/** Events by sequence. Nearly all leave in the order that they came, for which a `Map` is several times slower. */
export class EventTable {
  private readonly slots = Array.from({ length: SLOTS }, (): CommandEvent | undefined => undefined);
  private readonly stragglers = new Map<number, CommandEvent>();

  add(event: CommandEvent): void {
    const slot = event.sequence & (SLOTS - 1);
    const straggler = this.slots[slot];
    if (straggler !== undefined) this.stragglers.set(straggler.sequence, straggler);
    this.slots[slot] = event;
  }

  get(sequence: number): CommandEvent | undefined {
    const event = this.slots[sequence & (SLOTS - 1)];
    return event?.sequence === sequence ? event : this.stragglers.get(sequence);
  }

  delete(sequence: number): void {
    const slot = sequence & (SLOTS - 1);
    if (this.slots[slot]?.sequence === sequence) this.slots[slot] = undefined;
    else this.stragglers.delete(sequence);
  }
}
