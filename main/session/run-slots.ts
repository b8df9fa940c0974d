import { UserError } from '../../trace/model/user-error.ts';
import type { RunState } from '../protocol/types.ts';
import { isActive, type Run } from './run.ts';
import { removeFolder } from './scratch.ts';

export type Slot = 'current' | 'baseline';

interface HeldRun {
  id: number;
  run: Run;
  scratchFolder: string;
  /** Saves under way, which read from that folder. */
  saves: Promise<unknown>[];
}

/** The two runs that a session shows, and their lifetimes. */
export class RunSlots {
  private readonly held: Record<Slot, HeldRun | null> = { current: null, baseline: null };
  private lastId = 0;

  /** A workload that did not fail stays as the baseline of the next one, unless a file was chosen for that. */
  async put(slot: Slot, run: Run, scratchFolder: string): Promise<void> {
    const previous = this.held[slot];
    this.held[slot] = { id: ++this.lastId, run, scratchFolder, saves: [] };
    const { current, baseline } = this.held;
    const isBaselineChosen = baseline !== null && !isWorkload(baseline);
    if (isBaselineChosen) return release(previous);
    if (isWorkload(current) && isWorkload(previous) && previous?.run.state.status !== 'failed')
      return this.replace('baseline', previous);
    // An opened file has nothing to do with the workloads before it.
    if (!isWorkload(current)) await this.replace('baseline', null);
    await release(previous);
  }

  async stop(slot: Slot): Promise<void> {
    await stop(this.held[slot]);
  }

  async clear(): Promise<void> {
    await Promise.all([this.replace('current', null), this.replace('baseline', null)]);
  }

  byId(id: number): Run {
    return this.find(id).run;
  }

  /** Closing the run, or the app, waits for `save`. */
  saving<T>(id: number, save: (run: Run) => Promise<T>): Promise<T> {
    const { run, saves } = this.find(id);
    const saved = save(run);
    saves.push(saved);
    return saved;
  }

  stateOf(slot: Slot): RunState | null {
    const held = this.held[slot];
    return held && { ...held.run.state, id: held.id, outputChunks: held.run.output.chunkCount };
  }

  private find(id: number): HeldRun {
    const found = Object.values(this.held).find((held) => held?.id === id);
    if (!found) throw new UserError('That run is no longer open.');
    return found;
  }

  private async replace(slot: Slot, next: HeldRun | null): Promise<void> {
    const previous = this.held[slot];
    this.held[slot] = next;
    await release(previous);
  }
}

function isWorkload(held: HeldRun | null): boolean {
  return held !== null && held.run.state.request !== null;
}

async function stop(held: HeldRun | null): Promise<void> {
  if (held !== null && isActive(held.run.state)) held.run.stop();
  await held?.run.finished;
}

async function release(held: HeldRun | null): Promise<void> {
  if (held === null) return;
  await stop(held);
  await Promise.allSettled(held.saves);
  await removeFolder(held.scratchFolder);
}
