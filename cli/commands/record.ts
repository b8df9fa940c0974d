import { type Command, Option } from 'commander';
import { adapterChoices, timingModes } from '../../trace/recording/run-environment.ts';
import { positiveSeconds } from '../option-values.ts';
import type { RecordOptions } from '../record-workload.ts';

export function addRecordCommand(program: Command): void {
  program
    .command('record')
    .description('run a script, a page or a command without a window, and record it')
    .usage('[options] SCRIPT|URL [-- ARGS]\n       queuescope record [options] -- COMMAND [ARGS]')
    .argument('<workload...>')
    .option('-o, --output <file>', 'where to record (default: among the saved runs)')
    .addOption(new Option('--timing <mode>', 'what gets a GPU time').choices(timingModes).default('kernel'))
    .addOption(new Option('--adapter <kind>', 'which adapter to use').choices(adapterChoices).default('auto'))
    .option('--duration <seconds>', 'stop after this long', positiveSeconds)
    .option('--headless', "do not show a page's browser")
    .action(async (operands: string[], options: RecordOptions) => {
      const { recordWorkload } = await import('../record-workload.ts');
      const dashes = process.argv.indexOf('--');
      const isCommand = dashes >= 0 && process.argv.length - dashes - 1 === operands.length;
      process.exitCode = await recordWorkload(operands, isCommand, options);
    });
}
