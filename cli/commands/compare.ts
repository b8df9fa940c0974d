import type { Command } from 'commander';
import { withReportingOptions } from '../reporting/options.ts';
import type { CompareOptions } from '../reporting/print-comparison.ts';

const BUDGETS_HELP = `
Budgets are NAME, which allows only noise, or NAME=LIMIT, such as kernel-time=10%, memory=8MiB or barriers=0:
  wall-time, step-time, kernel-time, idle-time, compile-time, kernels, depth, barriers, barriers-needed,
  barriers-minimum, hit-rate, misses, memory, memory-at-end, slower (any one kernel), findings (any new one)`;

export function addCompareCommand(program: Command): void {
  withReportingOptions(program.command('compare'))
    .description('print what changed between two runs')
    .argument('<old>', 'a recording or a log')
    .argument('<new>', 'a recording or a log')
    .option(
      '--fail-on <budgets>',
      'exit with status 1 if the new run is over one of these, separated by commas',
      (text: string, earlier: string[] = []) => [...earlier, ...text.split(',')],
    )
    .addHelpText('after', BUDGETS_HELP)
    .action(async (before: string, after: string, options: CompareOptions) => {
      const { printComparison } = await import('../reporting/print-comparison.ts');
      await printComparison([before, after], options);
    });
}
