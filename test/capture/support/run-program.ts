// Runs one module, whose default export uses `navigator.gpu`, in any host, with capture or without.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { offerSoftwareDriver } from '../../../gpu/device/software-driver.ts';
import { webGpuFlags } from '../../../main/capture/browser-flags.ts';
import { findBrowser } from '../../../main/capture/find-browser.ts';
import { nodeEntry, packageRoot } from '../../../main/package-paths.ts';
import type { TimingMode } from '../../../trace/model/notes.ts';
import { traceOfRecording } from '../../support/traces.ts';
import { serveSite } from './site.ts';

export type Host = 'node' | 'page' | 'worker';

export interface Program {
  /** From the checkout's root. */
  path: string;
  host: Host;
  argument?: unknown;
}

const run = promisify(execFile);
const NODE_MAIN = join(packageRoot, 'test/capture/support/node-main.mjs');

function nodeArguments({ path, argument = {} }: Program): string[] {
  return [pathToFileURL(join(packageRoot, path)).href, JSON.stringify(argument)];
}

function serveProgram({ path, host, argument = {} }: Program) {
  const result = `import('/${path}').then((program) => program.default(${JSON.stringify(argument)}))
    .then((result) => 'RESULT ' + JSON.stringify(result ?? null), (error) => 'FAILED ' + error.stack)`;
  const inWorker = `new Promise((resolve) => {
    const worker = new Worker('/worker.js', { type: 'module' });
    worker.onmessage = ({ data }) => { worker.terminate(); resolve(data); };
  })`;
  const page = `<script type="module">console.log(await ${host === 'worker' ? inWorker : result}); close();</script>`;
  // Isolation gives a page a finer clock.
  const isolation = {
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-embedder-policy': 'require-corp',
  };
  return serveSite({ '/': page, '/worker.js': `postMessage(await ${result});` }, isolation);
}

function resultIn(output: string) {
  const json = /^RESULT (.*)/m.exec(output)?.[1];
  if (json === undefined) throw new Error(`The program gave no result:\n${output}`);
  return JSON.parse(json);
}

/** `wrapper` is a command that runs the CLI. */
export async function runCaptured(program: Program, timing: TimingMode = 'kernel', wrapper: string[] = []) {
  const site = program.host === 'node' ? null : await serveProgram(program);
  const folder = mkdtempSync(join(tmpdir(), 'queuescope-capture-'));
  try {
    const recording = join(folder, 'run.qscope');
    const target = site ? [site.origin, '--headless'] : [NODE_MAIN, '--', ...nodeArguments(program)];
    const command = [
      ...wrapper,
      process.execPath,
      nodeEntry('cli'),
      'record',
      '-o',
      recording,
      '--timing',
      timing,
    ];
    const { stdout, stderr } = await run(command[0], [...command.slice(1), ...target]);
    return { result: resultIn(stdout + stderr), trace: traceOfRecording(recording), stderr };
  } finally {
    site?.close();
    rmSync(folder, { recursive: true });
  }
}

export async function runBare(program: Program) {
  if (program.host === 'node') {
    const ownEnvironment = process.env;
    const env = (process.env = { ...ownEnvironment });
    offerSoftwareDriver('auto');
    process.env = ownEnvironment;
    return resultIn((await run(process.execPath, [NODE_MAIN, ...nodeArguments(program)], { env })).stdout);
  }
  const site = await serveProgram(program);
  const browser = await chromium.launch({ executablePath: findBrowser()!, args: webGpuFlags('auto') });
  try {
    const page = await browser.newPage();
    await page.addInitScript('window.close = () => {}');
    const predicate = (message: { text(): string }): boolean => /^(RESULT|FAILED) /.test(message.text());
    const [message] = await Promise.all([
      page.waitForEvent('console', { predicate, timeout: 0 }),
      page.goto(site.origin),
    ]);
    return resultIn(message.text());
  } finally {
    await browser.close();
    site.close();
  }
}
