import { existsSync, readFileSync, rmSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Page } from 'playwright-core';
import type { Completion, Pacing } from './paced-workload.ts';

export interface LiveResult {
  perSecond: number;
  /** For each group of commands, from its completion until it was drawn. */
  lagsMs: number[];
  /** Commands that completed and never reached the timeline. */
  lost: number;
}

/** Runs the paced workload from the start screen. A stalled page runs no script until the workload is over. */
export async function watchLiveRun(page: Page, pacing: Pacing, isStalled: boolean): Promise<LiveResult> {
  const form = page.locator('.run-form');
  await form.getByLabel('Script or URL').fill(fileURLToPath(new URL('paced-workload.ts', import.meta.url)));
  await page.evaluate('probes.watchCommands()');
  await form.getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('button', { name: 'Stop' }).waitFor();

  const devTools = await page.context().newCDPSession(page);
  if (isStalled)
    for (const method of ['Debugger.enable', 'Debugger.pause'] as const) await devTools.send(method);
  for (const deadlineMs = Date.now() + 60_000; !existsSync(pacing.resultPath); await pause(250)) {
    if (Date.now() > deadlineMs) throw new Error('The workload did not finish.');
  }
  await devTools.detach();
  await page.getByRole('button', { name: 'Stop' }).waitFor({ state: 'hidden' });
  await page.waitForSelector('main[aria-busy=false]');

  const completions: Completion[] = JSON.parse(readFileSync(pacing.resultPath, 'utf8'));
  rmSync(pacing.resultPath);
  const drawn: Completion[] = await page.evaluate('probes.frames(2).then(() => probes.drawn)');
  const [first, last] = [completions[0], completions.at(-1)!];
  return {
    perSecond: ((last.commands - first.commands) / (last.atMs - first.atMs)) * 1000,
    lagsMs: completions.map(
      ({ commands, atMs }) => (drawn.find((frame) => frame.commands >= commands)?.atMs ?? Infinity) - atMs,
    ),
    lost: Math.max(0, last.commands - drawn.at(-1)!.commands),
  };
}
