import { Access } from '../../../trace/rules/hazards.ts';
import type { Command } from './command.ts';
import type { Program } from './pipelines.ts';

/** Transfers go first, so that the kernels share one pass; kernels go by pipeline, so that each is set once. */
interface Wave {
  transfers: Command[];
  kernels: Map<Program, Command[]>;
}

/**
 * Sorts pending commands by dependency level: each goes in the first wave after all that it depends on.
 * No barrier is then needed inside a wave, and a chain through all the waves shows that none can be spared.
 */
export class Waves {
  count = 0;
  copiedBytes = 0;
  /** The wave issued last. No barrier has followed it yet, so commands can still join it. */
  private openWave = 0;
  /** Counted from the open wave. */
  private waves: Wave[] = [];

  add(command: Command): void {
    const { buffers, accesses, operandCount, program } = command;
    let latest = this.openWave - 1;
    for (const awaited of command.waits) latest = Math.max(latest, awaited.wave);
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null || accesses[operand] === Access.none) continue;
      latest = Math.max(latest, buffer.writeWave, accesses[operand] & Access.write ? buffer.readWave : -1);
    }
    const wave = (command.event.wave = latest + 1);
    for (let operand = 0; operand < operandCount; operand++) {
      const buffer = buffers[operand];
      if (buffer === null) continue;
      if (accesses[operand] & Access.write) buffer.writeWave = wave;
      else if (accesses[operand] === Access.read) buffer.readWave = Math.max(buffer.readWave, wave);
    }

    const { transfers, kernels } = (this.waves[wave - this.openWave] ??= {
      transfers: [],
      kernels: new Map(),
    });
    const alike = program === null ? transfers : kernels.get(program);
    if (alike === undefined) kernels.set(program!, [command]);
    else alike.push(command);
    this.count++;
    this.copiedBytes += command.copiedBytes;
  }

  /** Hands on every pending command, in the order to issue them. */
  drain(issue: (command: Command) => void): void {
    const { waves } = this;
    this.waves = [];
    this.openWave += Math.max(0, waves.length - 1);
    this.count = this.copiedBytes = 0;
    // The open wave is a hole if nothing joined it, and forEach skips holes.
    waves.forEach(({ transfers, kernels }) => {
      transfers.forEach(issue);
      for (const alike of kernels.values()) alike.forEach(issue);
    });
  }
}
