export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * Runs one job at a time, and once more if it was asked for meanwhile. After each job it rests for `restMs`,
 * so that work whose cost grows with a live trace keeps a fixed share of a core.
 */
export class PacedJob {
  private readonly work: () => Promise<void>;
  private readonly restMs: (costMs: number) => number;
  private wanted = false;
  private urgent = false;
  private running = false;
  private wake = (): void => {};

  constructor(work: () => Promise<void>, restMs: (costMs: number) => number) {
    this.work = work;
    this.restMs = restMs;
  }

  ask({ urgent }: { urgent: boolean }): void {
    this.wanted = true;
    this.urgent ||= urgent;
    if (!this.running) void this.run();
    else if (urgent) this.wake();
  }

  private async run(): Promise<void> {
    this.running = true;
    while (this.wanted) {
      this.wanted = this.urgent = false;
      const startMs = performance.now();
      await this.work();
      if (this.urgent) continue;
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        setTimeout(resolve, this.restMs(performance.now() - startMs));
      });
    }
    this.running = false;
  }
}
