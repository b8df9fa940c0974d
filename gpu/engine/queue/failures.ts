import type { DeviceLog } from './device-log.ts';

const MOST_REMEMBERED = 100;

/** Sees to it that no failure passes in silence: each is recorded once, and thrown unless the program saw it. */
export class Failures {
  private readonly log: DeviceLog;
  private readonly known = new WeakSet<Error>();
  private readonly unseen = new Set<Error>();

  constructor(log: DeviceLog) {
    this.log = log;
  }

  add(error: Error, location: string): void {
    if (this.known.has(error)) return;
    this.known.add(error);
    if (this.unseen.size < MOST_REMEMBERED) this.unseen.add(error);
    this.log.note({
      type: 'error',
      timeUs: this.log.nowUs(),
      message: error.message,
      location: location || null,
    });
  }

  markSeen(error: Error): void {
    this.known.add(error);
    this.unseen.delete(error);
  }

  /** Throws the first that the program has not seen. The others are in the recording. */
  throwUnseen(): void {
    const [first] = this.unseen;
    this.unseen.clear();
    if (first !== undefined) throw first;
  }
}
