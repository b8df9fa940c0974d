import { NO_ROW } from '../model/kinds.ts';

/**
 * A barrier goes before a command that depends on anything stamped after the last barrier.
 * Commands are given by row, since rows rise as stamps do.
 */
export class StampRule {
  private firstAfterBarrier = 0;

  /** Call for each command in queue order. `latestDependency` is NO_ROW when it has none. */
  needsBarrier(command: number, latestDependency: number): boolean {
    if (latestDependency === NO_ROW || latestDependency < this.firstAfterBarrier) return false;
    this.firstAfterBarrier = command;
    return true;
  }
}
