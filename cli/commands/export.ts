import { type Command, Option } from 'commander';
import type { SaveFormat } from '../../main/protocol/requests.ts';
import { onStopSignal, statusOfSignal } from '../stop-signals.ts';

const formats = ['jsonl', 'chrome', 'cldnn', 'csv', 'qscope'] satisfies SaveFormat[];

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('convert a recording or a log')
    .argument('<file...>', 'a recording, a log, two logs of one run, or - for standard input')
    .addOption(new Option('--format <format>', 'what to write').choices(formats).makeOptionMandatory())
    .option('-o, --output <file>', 'where to write it, or - for standard output', '-')
    .action(async (paths: string[], { format, output }: { format: SaveFormat; output: string }) => {
      const { exportFiles } = await import('../../main/logs/export-files.ts');
      // Exiting, unlike being killed, removes the partial output.
      onStopSignal((signal) => process.exit(statusOfSignal(signal)));
      const problems = await exportFiles(paths, format, output);
      if (problems.length > 0) {
        console.error(
          'Some of the input is damaged or cut short, and is left out. "queuescope report" says where.',
        );
      }
    });
}
