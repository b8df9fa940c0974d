import type { RecordedRun } from '../main/workload/recorded-run.ts';
import { onStopSignal } from './stop-signals.ts';

const HINT_DELAY_MS = 2000;

/** A workload is in a process group of its own, which the terminal's signals do not reach. */
export function relaySignals({ workload, stop }: RecordedRun): void {
  onStopSignal((signal) => {
    stop(signal);
    if (signal !== 'SIGINT') return;
    const hint = 'The workload is still running. Press Ctrl+C again to end it by force.';
    setTimeout(() => console.error(hint), HINT_DELAY_MS).unref();
  });
  for (const signal of ['SIGWINCH', 'SIGCONT'] as const) process.on(signal, () => workload.signal(signal));
  process.on('SIGTSTP', () => {
    // A group with no terminal ignores SIGTSTP itself.
    workload.signal('SIGSTOP');
    process.kill(process.pid, 'SIGSTOP');
  });
}
