import { constants } from 'node:os';

/** Under npx or `npm run`, one Ctrl+C can come twice: from the terminal, and passed on by npm. */
const ECHO_MS = 500;

/** Takes over the signals that ask a command to end. */
export function onStopSignal(listener: (signal: NodeJS.Signals) => void): void {
  let lastMs = -Infinity;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      if (performance.now() - lastMs < ECHO_MS) return;
      lastMs = performance.now();
      listener(signal);
    });
  }
}

/** As a shell reports a process that the signal ended. */
export function statusOfSignal(signal: NodeJS.Signals): number {
  return 128 + constants.signals[signal];
}
