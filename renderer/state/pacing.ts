export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs one job at a time, and once more if it was asked for meanwhile. It rests for `firstRestMs` before the first job and for
 * `restMs` after each, so that work whose cost grows with a live trace keeps a fixed share of a core. Urgency ends a rest.
 */
export class PacedJob {
  private readonly work: () => Promise<void>;
  private readonly restMs: (costMs: number) => number;
  private firstRestMs: number;
  private wanted = false;
  private urgent = false;
  private running = false;
  private wake = (): void => {};

  constructor(work: () => Promise<void>, restMs: (costMs: number) => number, firstRestMs = 0) {
    this.work = work;
    this.restMs = restMs;
    this.firstRestMs = firstRestMs;
  }

  ask({ urgent }: { urgent: boolean }): void {
    this.wanted = true;
    this.urgent ||= urgent;
    if (!this.running) void this.run();
    else if (urgent) this.wake();
  }

  private async run(): Promise<void> {
    this.running = true;
    if (this.firstRestMs > 0 && !this.urgent) await this.rest(this.firstRestMs);
    this.firstRestMs = 0;
    while (this.wanted) {
      this.wanted = this.urgent = false;
      const startMs = performance.now();
      await this.work();
      if (!this.urgent) await this.rest(this.restMs(performance.now() - startMs));
    }
    this.running = false;
  }

  private rest(ms: number): Promise<void> {
    return new Promise((resolve) => {
      this.wake = resolve;
      setTimeout(resolve, ms);
    });
  }
}
