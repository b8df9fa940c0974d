import { type DawnPoll, nap } from '../../device/dawn-poll.ts';
import type { GpuTimer } from '../../timing/gpu-timer.ts';
import { PAIRS_PER_SET } from '../../timing/query-pool.ts';
import type { DeviceContext } from './device-context.ts';
import type { DeviceLog } from './device-log.ts';

/** Reading times costs a submit of its own, so small submits share one. */
const INTERVAL_MS = 10;
const OVERDUE_US = 30_000;
const EXIT_NAP_MS = 1;

/** Decides when the device's times are read. */
export class TimeReader {
  private readonly timer: GpuTimer;
  private readonly log: DeviceLog;
  private readonly poll: DawnPoll;
  private timeout: NodeJS.Timeout | undefined;
  private overdueUs = Infinity;

  constructor(timer: GpuTimer, { log, poll }: DeviceContext) {
    this.timer = timer;
    this.log = log;
    this.poll = poll;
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

  /** Keeps the live view moving while a program lets no timer run. */
  keepUp(nowUs: number): void {
    if (nowUs < this.overdueUs) return;
    this.overdueUs = nowUs + OVERDUE_US;
    this.timer.resolve();
    this.readArrived();
  }

  /** Writes the times that the device has ready, which frees their queries. */
  readArrived(): void {
    this.poll.run();
    this.timer.readMapped();
  }

  async finish(): Promise<void> {
    clearTimeout(this.timeout);
    await this.timer.finish();
  }

  /** For a process that is exiting. */
  finishNow(): void {
    this.timer.finishNow(() => {
      nap(EXIT_NAP_MS);
      this.poll.run();
    });
  }
}
