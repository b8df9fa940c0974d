import { formatCount } from '../../format/units.ts';
import type { Gathered } from './gathered.ts';
import { Role, Side } from './rows.ts';

/** A file whose pairs have come in time order for this long is trusted to go on so. */
const PAIRS_AT_ONCE = 2048;

interface Thread {
  /** The marks of its begins that have not ended. */
  open: number[];
  latestUs: number;
  writtenUntilUs: number;
}

/**
 * Writes the host's `B` and `E` pairs as they come, so that a long trace shows while it loads. That needs each
 * thread's events in time order, as the format asks. From the first that is not, `closePairs` has to sort them.
 */
export class EarlyPairs {
  private readonly gathered: Gathered;
  /** By lane index. */
  private readonly threads: Thread[] = [];
  /** The marks of pairs to write: a begin, then its end. */
  private readonly closed: number[] = [];
  private isInOrder = true;
  private lateMarks = 0;

  constructor(gathered: Gathered) {
    this.gathered = gathered;
  }

  /** `mark` is a row of `gathered.pairs` whose scope is a lane. */
  add(mark: number): void {
    const { pairs, held } = this.gathered;
    const timeUs = pairs.timeUs[mark];
    const thread = (this.threads[pairs.scope[mark]] ??= {
      open: [],
      latestUs: -Infinity,
      writtenUntilUs: -Infinity,
    });
    if (timeUs < thread.writtenUntilUs) this.lateMarks++;
    this.isInOrder &&= timeUs >= thread.latestUs;
    thread.latestUs = timeUs;
    if (!this.isInOrder) return;
    if (pairs.side[mark] === Side.begin) return void thread.open.push(mark);
    const begin = thread.open.pop();
    if (begin === undefined || held.role[pairs.event[begin]] !== Role.host) return;
    if (this.closed.push(begin, mark) === 2 * PAIRS_AT_ONCE) this.writeClosed();
  }

  finish(): void {
    if (this.lateMarks === 0) return;
    this.gathered.output.lack(
      'times',
      `Some begin and end events come long after later ones of their thread (${formatCount(this.lateMarks)}). They are paired only with what was still open.`,
    );
  }

  private writeClosed(): void {
    const { gathered, closed } = this;
    const { pairs, held } = gathered;
    for (let at = 0; at < closed.length; at += 2) {
      const begin = closed[at];
      const end = closed[at + 1];
      const row = pairs.event[begin];
      held.durationUs[row] = pairs.timeUs[end] - pairs.timeUs[begin];
      gathered.release(row);
      held.role[row] = Role.done;
      pairs.side[begin] = pairs.side[end] = Side.done;
      this.threads[pairs.scope[end]].writtenUntilUs = pairs.timeUs[end];
    }
    closed.length = 0;
  }
}
