import type { Command } from 'commander';
import { positiveCount } from '../option-values.ts';
import { withReportingOptions } from '../reporting/options.ts';
import type { ReportOptions } from '../reporting/print-report.ts';

export function addReportCommand(program: Command): void {
  withReportingOptions(program.command('report'))
    .description('print the summary and findings')
    .argument('<file...>', 'a recording, a log, or two logs of one run; - is standard input')
    .option('--top <n>', 'how many kernels to list', positiveCount, 10)
    .action(async (paths: string[], options: ReportOptions) => {
      const { printReport } = await import('../reporting/print-report.ts');
      await printReport(paths, options);
    });
}
