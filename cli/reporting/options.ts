import { type Command, Option } from 'commander';

/** The options that `report` and `compare` share: the form of the output, and the part of the trace. */
export function withReportingOptions(command: Command): Command {
  return command
    .option('--json', 'print JSON')
    .addOption(new Option('--markdown', 'print Markdown, for a pull request').conflicts('json'))
    .addOption(
      new Option('--range <from..to>', 'only this time, such as 10ms..1.5s').conflicts(['step', 'commands']),
    )
    .addOption(
      new Option('--step <n|a..b|steady>', 'only these steps, or all after warm-up').conflicts('commands'),
    )
    .option('--commands <a..b>', 'only these commands, counted from 1 in queue order');
}
