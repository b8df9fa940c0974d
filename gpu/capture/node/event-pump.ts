// Lets finished GPU work show while the event loop does not turn, as during `process.exit`.
import { DawnPoll, nap } from '../../device/dawn-poll.ts';
import { replaceMethod } from '../patcher.ts';

/** Each Dawn instance needs one, and programs have one or two. */
const MOST_POLLS = 8;
const PAUSE_MS = 0.05;

// A program's fake timers are no concern of ours.
const { setImmediate } = globalThis;
const polls: DawnPoll[] = [];
let isReleaseScheduled = false;

/** Learns each instance's poll from `requestDevice`, which schedules it. */
export function watchForPolls(adapterPrototype: object | undefined): void {
  replaceMethod(
    adapterPrototype,
    'requestDevice',
    (native) =>
      function (this: unknown, ...args: unknown[]) {
        const poll = new DawnPoll();
        const requested = poll.learnFrom(() => native.apply(this, args));
        if (poll.isKnown && polls.push(poll) > MOST_POLLS) polls.shift()!.release();
        return requested;
      },
  );
}

export function pumpEvents(): void {
  for (const poll of polls) poll.run();
  if (!isReleaseScheduled) setImmediate(releasePolls);
  isReleaseScheduled = true;
  nap(PAUSE_MS);
}

/** What a poll holds back may be the rejection of one of the program's own promises. */
function releasePolls(): void {
  isReleaseScheduled = false;
  for (const poll of polls) poll.release();
}
