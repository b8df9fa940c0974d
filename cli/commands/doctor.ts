import type { Command } from 'commander';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('say which Node, adapter, Electron and browser were found, and how to mend what is missing')
    .action(async () => {
      const { examineMachine } = await import('../examine-machine.ts');
      const checks = await examineMachine();
      for (const { topic, found, mend } of checks) {
        console.log(`${topic.padEnd(12)}${found}`);
        if (mend !== undefined) console.log(`${''.padEnd(12)}${mend}`);
      }
      if (checks.some(({ blocksWorkloads }) => blocksWorkloads)) process.exitCode = 1;
    });
}
