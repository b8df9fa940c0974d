import { Access } from '../../../trace/rules/hazards.ts';
import type { CommandEvent } from '../events.ts';
import type { Command } from './command.ts';

/** Holds back the commands that depend on a user event, directly or through other held commands. */
export class Gate {
  readonly held = new Set<Command>();
  /** For each held event, the commands that wait for it. */
  private readonly dependants = new Map<CommandEvent, Command[]>();

  /** True if the command must wait. It then comes out of `open`. */
  holds(command: Command): boolean {
    if (this.held.size === 0 && command.waits.length === 0) return false;
    const { event, buffers, accesses, operandCount } = command;
    for (const awaited of command.waits) this.blockOn(awaited, command);
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null || accesses[operand] === Access.none) continue;
      if (buffer.heldWriter !== null) this.blockOn(buffer.heldWriter, command);
      if (accesses[operand] & Access.write)
        buffer.heldReaders?.forEach((reader) => this.blockOn(reader, command));
    }
    if (command.blockers === 0) return false;

    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null) continue;
      if (accesses[operand] & Access.write) {
        buffer.heldWriter = event;
        buffer.heldReaders = null;
      } else if (accesses[operand] === Access.read) (buffer.heldReaders ??= new Set()).add(event);
    }
    event.isHeld = true;
    this.held.add(command);
    return true;
  }

  /** The commands that this user event frees, each after those that it depends on. */
  open(userEvent: CommandEvent): Command[] {
    const freed: Command[] = [];
    this.unblock(userEvent, freed);
    // The list grows while it is walked.
    for (const command of freed) {
      this.held.delete(command);
      for (let operand = 0; operand < command.operandCount; operand++) {
        const buffer = command.buffers[operand];
        if (buffer?.heldWriter === command.event) buffer.heldWriter = null;
        buffer?.heldReaders?.delete(command.event);
      }
      this.unblock(command.event, freed);
    }
    return freed;
  }

  private blockOn(event: CommandEvent, command: Command): void {
    if (!event.isHeld) return;
    command.blockers++;
    const dependants = this.dependants.get(event);
    if (dependants === undefined) this.dependants.set(event, [command]);
    else dependants.push(command);
  }

  private unblock(event: CommandEvent, freed: Command[]): void {
    event.isHeld = false;
    for (const command of this.dependants.get(event) ?? []) if (--command.blockers === 0) freed.push(command);
    this.dependants.delete(event);
  }
}
