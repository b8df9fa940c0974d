#!/usr/bin/env node
import { Command } from 'commander';
import { describeError } from '../main/describe-error.ts';
import { version } from '../package.json';
import { addAppCommands } from './commands/app.ts';
import { addCompareCommand } from './commands/compare.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addExportCommand } from './commands/export.ts';
import { addRecordCommand } from './commands/record.ts';
import { addReportCommand } from './commands/report.ts';
import { escapeTerminal } from './output/escape.ts';

const program = new Command('queuescope')
  .description('Shows why GPU work waits. With no command, opens the desktop app.')
  .version(version)
  .enablePositionalOptions();
addAppCommands(program);
addRecordCommand(program);
addReportCommand(program);
addCompareCommand(program);
addExportCommand(program);
addDoctorCommand(program);

// The reader has seen enough, as with `queuescope report FILE | head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(describeError(error));
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(describeError(error).split('\n').map(escapeTerminal).join('\n'));
  process.exitCode = 1;
}
