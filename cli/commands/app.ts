import type { Command } from 'commander';
import { portNumber } from '../option-values.ts';

interface StartupOptions {
  follow?: boolean;
  demo?: boolean;
}

function withStartup(command: Command): Command {
  return command
    .argument('[file...]', 'a recording or log to open, several logs of one run, or - for standard input')
    .option('--follow', 'keep reading the log as it grows')
    .option('--demo', 'start with the demo workload running');
}

/** The bare command opens the desktop app, and `serve` puts the same UI in a browser. */
export function addAppCommands(program: Command): void {
  withStartup(program).action(async (files: string[], options: StartupOptions) => {
    const { openApp } = await import('../open-app.ts');
    await openApp({ files, ...options });
  });

  withStartup(program.command('serve'))
    .description('serve the UI on loopback and print its URL')
    .option('--port <number>', 'the port; 0 takes a free one', portNumber, 0)
    .option('--no-open', 'do not open a browser')
    .action(async (files: string[], options: StartupOptions & { port: number; open: boolean }) => {
      const { serveUntilStopped } = await import('../serve-until-stopped.ts');
      await serveUntilStopped({ files, ...options }, options);
    });
}
