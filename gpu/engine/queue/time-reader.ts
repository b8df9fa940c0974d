import { pumpEvents } from '../../capture/node/event-pump.ts';
import type { GpuTimer } from '../../timing/gpu-timer.ts';
import { PAIRS_PER_SET } from '../../timing/query-pool.ts';
import type { DeviceLog } from './device-log.ts';

/** Reading times costs a submit of its own, so small submits share one. */
const INTERVAL_MS = 10;
const OVERDUE_US = 30_000;

/** Decides when the device's times are read. */
export class TimeReader {
  private readonly timer: GpuTimer;
  private readonly log: DeviceLog;
  private timeout: NodeJS.Timeout | undefined;
  private overdueUs = Infinity;

  constructor(timer: GpuTimer, log: DeviceLog) {
    this.timer = timer;
    this.log = log;
  }

  afterSubmit(): void {
    const { timer } = this;
    if (timer.unresolvedCount >= PAIRS_PER_SET / 2) timer.resolve();
    if (this.timeout !== undefined) return;
    this.overdueUs = this.log.nowUs() + OVERDUE_US;
    this.timeout = setTimeout(() => {
      this.timeout = undefined;
      this.overdueUs = Infinity;
      timer.resolve();
    }, INTERVAL_MS);
  }

  /** Keeps the live view moving while a program lets no timer run. Call it between calls: it may flush the log. */
  keepUp(nowUs: number): void {
    if (nowUs < this.overdueUs) return;
    this.overdueUs = nowUs + OVERDUE_US;
    this.timer.resolve();
    pumpEvents();
    this.timer.readMapped();
  }

  async finish(): Promise<void> {
    clearTimeout(this.timeout);
    await this.timer.finish();
  }

  /** For a process that is exiting. */
  finishNow(): void {
    this.timer.finishNow(pumpEvents);
  }
}
