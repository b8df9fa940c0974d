import { NO_ROW, SyncKind } from '../../model/kinds.ts';
import type { Trace } from '../../model/trace.ts';

/** By row of `trace.commands`. NaN where the log gives no clue. */
export interface CommandTimes {
  /** Where it lies in time: its start, or for an untimed command the earliest that it could have started. */
  atUs: Float64Array;
  /** When the host began to hand it to the device. */
  submittedUs: Float64Array;
}

/** When the host asked for a command, which can be long before it is submitted. */
export function enqueuedUs({ commands, spans }: Trace, row: number): number {
  const launch = commands.launch[row];
  return Number.isNaN(commands.enqueueUs[row]) && launch !== NO_ROW
    ? spans.startUs[launch]
    : commands.enqueueUs[row];
}

export function commandTimes(trace: Trace): CommandTimes {
  const { commands, syncs, spans } = trace;
  const submittedUs = new Float64Array(commands.count);
  for (let row = 0; row < commands.count; row++) submittedUs[row] = enqueuedUs(trace, row);

  let unsubmitted = 0;
  for (let sync = 0; sync < syncs.count; sync++) {
    if (syncs.kind[sync] !== SyncKind.flush) continue;
    const flushUs = syncs.span[sync] === NO_ROW ? NaN : spans.startUs[syncs.span[sync]];
    for (; unsubmitted <= syncs.after[sync]; unsubmitted++) {
      // OpenCL drivers may start a command without waiting for the flush.
      const ranEarlier = commands.startUs[unsubmitted] < flushUs && trace.info.runtime !== 'webgpu';
      if (flushUs > submittedUs[unsubmitted] && !ranEarlier) submittedUs[unsubmitted] = flushUs;
    }
  }

  const atUs = new Float64Array(commands.count);
  let previousUs = NaN;
  for (let row = 0; row < commands.count; row++) {
    if (!Number.isNaN(commands.startUs[row])) previousUs = commands.startUs[row];
    else if (Number.isNaN(previousUs) || enqueuedUs(trace, row) > previousUs)
      previousUs = enqueuedUs(trace, row);
    atUs[row] = previousUs;
  }
  return { atUs, submittedUs };
}
