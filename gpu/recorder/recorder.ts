import { formatCount } from '../../trace/format/units.ts';
import { limits } from '../../trace/model/limits.ts';
import { messageOf } from '../../trace/model/user-error.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';

/** How stale the recording may get. It bounds both the live view's lag and what a crash loses. */
const FLUSH_INTERVAL_US = 20_000;
/** Room for the batch that crosses the line, so that the recording still opens. */
const LAST_ROW = limits.events - 1_000_000;

/** Taken now: a program's fake timers would replace it, and in a page `performance` is itself a slow getter. */
const nowMs = performance.now.bind(performance);

export interface RecorderOptions {
  /** Time zero of the run, in milliseconds since the Unix epoch. */
  originMs: number;
  /** Throws when the batch cannot be kept, which ends the recording but not the program. */
  send(batch: Uint8Array): void;
  /** Calls back once, without keeping the program alive. */
  later(callback: () => void, delayMs: number): void;
  onStopped(reason: string): void;
}

/** One thread's writer, clock and stamps, shared by every engine and captured device on it. */
export class Recorder {
  readonly writer = new TraceWriter((batch) => this.send(batch));
  /** The last stamp given out. A command or a barrier takes the next. */
  lastStamp = 0;
  private readonly options: RecorderOptions;
  private readonly offsetUs: number;
  private flushDueUs = 0;
  private timerIsSet = false;
  private stopped = false;

  constructor(options: RecorderOptions) {
    this.options = options;
    this.offsetUs = (performance.timeOrigin - options.originMs) * 1000;
  }

  nowUs(): number {
    return nowMs() * 1000 + this.offsetUs;
  }

  /**
   * Call when whole events have been written, with a recent reading of the clock. It flushes when due,
   * because a busy program may never let a timer run.
   */
  commit(nowUs: number): void {
    if (nowUs >= this.flushDueUs || this.writer.isFull) this.flush();
    else if (!this.timerIsSet) {
      this.timerIsSet = true;
      this.options.later(() => {
        this.timerIsSet = false;
        this.flush();
      }, FLUSH_INTERVAL_US / 1000);
    }
  }

  flush(): void {
    if (this.writer.longestTableRows > LAST_ROW && !this.stopped) this.stopAtLimit();
    else this.writer.flush();
    this.flushDueUs = this.nowUs() + FLUSH_INTERVAL_US;
  }

  private stopAtLimit(): void {
    const reason = `the run reached the limit of ${formatCount(limits.events)} events`;
    this.writer.note({ type: 'cut', line: null, message: `Recording stopped: ${reason}.` });
    this.writer.flush();
    this.stop(reason);
  }

  private send(batch: Uint8Array): void {
    if (this.stopped) return;
    try {
      this.options.send(batch);
    } catch (error) {
      this.stop(messageOf(error));
    }
  }

  private stop(reason: string): void {
    if (!this.stopped) this.options.onStopped(reason);
    this.stopped = true;
  }
}
