import { UserError } from '../../trace/model/user-error.ts';
import type { RunState } from '../protocol/types.ts';
import { isActive, type Run } from './run.ts';
import { removeFolder } from './scratch.ts';

export type Slot = 'current' | 'baseline';

interface HeldRun {
  id: number;
  run: Run;
  scratchFolder: string;
}

/** The two runs that a session shows, and their lifetimes. */
export class RunSlots {
  private readonly held: Record<Slot, HeldRun | null> = { current: null, baseline: null };
  private lastId = 0;

  /** A workload that ran to its end stays, as the baseline of the next one. */
  async put(slot: Slot, run: Run, scratchFolder: string): Promise<void> {
    const previous = this.held[slot];
    this.held[slot] = { id: ++this.lastId, run, scratchFolder };
    const { request, status } = previous?.run.state ?? {};
    const isRerun = slot === 'current' && run.state.request !== null && request !== null;
    if (isRerun && (status === 'finished' || status === 'stopped')) await this.replace('baseline', previous);
    else await release(previous);
  }

  async stop(slot: Slot): Promise<void> {
    await stop(this.held[slot]);
  }

  async clear(): Promise<void> {
    await Promise.all([this.replace('current', null), this.replace('baseline', null)]);
  }

  byId(id: number): Run {
    const found = Object.values(this.held).find((held) => held?.id === id);
    if (!found) throw new UserError('That run is no longer open.');
    return found.run;
  }

  stateOf(slot: Slot): RunState | null {
    const held = this.held[slot];
    return held && { ...held.run.state, id: held.id, outputChunks: held.run.output.chunkCount };
  }

  private async replace(slot: Slot, next: HeldRun | null): Promise<void> {
    const previous = this.held[slot];
    this.held[slot] = next;
    await release(previous);
  }
}

async function stop(held: HeldRun | null): Promise<void> {
  if (held !== null && isActive(held.run)) held.run.stop();
  await held?.run.finished;
}

async function release(held: HeldRun | null): Promise<void> {
  await stop(held);
  if (held !== null) await removeFolder(held.scratchFolder);
}
