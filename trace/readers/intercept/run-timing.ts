import { NO_ROW } from '../../model/kinds.ts';
import { UserError } from '../../model/user-error.ts';
import type { Queue } from '../chrome/queue.ts';
import { Role } from '../chrome/rows.ts';
import { NumberMap } from '../number-map.ts';

/** What the Chrome trace of the same run adds to a call log. The enqueue counter joins the two. */
export class RunTiming {
  private readonly queue: Queue;
  private readonly commandsByCounter = new NumberMap();
  /** By function, the spans of its calls, last first. */
  private readonly spansByCall = new Map<string, number[]>();

  constructor(queue: Queue) {
    this.queue = queue;
    const { held, hostSyncs } = queue.gathered;
    if (queue.work.some((row) => held.role[row] !== Role.openclCommand)) {
      throw new UserError(
        "The trace is not the OpenCL Intercept Layer's, so it cannot be joined with the call log.",
      );
    }
    if (queue.work.some((row) => Number.isNaN(held.correlation[row]))) {
      throw new UserError(
        'The Intercept Layer numbers the commands in its trace only from release 3.0.1, so this one cannot be joined with the call log. Open them one at a time.',
      );
    }
    queue.work.forEach((row, command) => this.commandsByCounter.set(held.correlation[row], command));
    for (const { name, span } of hostSyncs.toSorted((a, b) => b.startUs - a.startUs)) {
      if (!this.spansByCall.get(name)?.push(span)) this.spansByCall.set(name, [span]);
    }
  }

  /** Gives a pending command its times and launch. False if the trace has other work under that number. */
  apply(enqueueCounter: number, slot: number, name: string): boolean {
    const { held, output, openclNames } = this.queue.gathered;
    const command = this.commandsByCounter.get(enqueueCounter);
    output.writer.commands.columns.launch[slot] = this.spanOfEnqueue(enqueueCounter);
    if (command === NO_ROW) return true;
    this.queue.setTimes(command, slot);
    // The trace may add work sizes or a direction to a name.
    return openclNames.get(held.name[this.queue.work[command]])!.startsWith(name);
  }

  spanOfEnqueue(enqueueCounter: number): number {
    const { gathered, launchesByCorrelation } = this.queue;
    return gathered.launches.span[launchesByCorrelation.get(enqueueCounter)] ?? NO_ROW;
  }

  /** For calls that take no number, such as `clFinish`. */
  nextSpanOf(call: string): number {
    return this.spansByCall.get(call)?.pop() ?? NO_ROW;
  }
}
