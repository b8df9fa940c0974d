// The process that a session starts for a page: page-runner URL [--duration SECONDS] [--headless]
import { appendFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import type { TimingMode } from '../../trace/model/notes.ts';
import { encodeFrame } from '../../trace/recording/frames.ts';
import { type AdapterChoice, RunVariable } from '../../trace/recording/run-environment.ts';
import { describeError } from '../describe-error.ts';
import { profilePage } from './profile-page.ts';

const stopRequested = new Promise((resolve) => {
  process.on('message', (message) => message === 'stop' && resolve(null));
  for (const event of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(event, resolve);
});

try {
  const { values, positionals } = parseArgs({
    options: { duration: { type: 'string' }, headless: { type: 'boolean', default: false } },
    allowPositionals: true,
  });
  const { env } = process;
  await profilePage({
    url: positionals[0],
    durationSeconds: Number(values.duration ?? Infinity),
    headless: values.headless,
    adapter: (env[RunVariable.adapter] ?? 'auto') as AdapterChoice,
    settings: {
      originMs: Number(env[RunVariable.originMs]),
      timing: (env[RunVariable.timing] ?? 'kernel') as TimingMode,
    },
    stopRequested,
    append: (batch) => appendFileSync(env[RunVariable.recording]!, encodeFrame(batch)),
  });
} catch (error) {
  console.error(describeError(error));
  process.exitCode = 1;
}
// The open channel to the session would keep this process alive.
process.channel?.unref();
