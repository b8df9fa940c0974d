import { setTimeout as delay } from 'node:timers/promises';
import { formatBytes } from '../../trace/format/units.ts';
import { limits } from '../../trace/model/limits.ts';
import { UserError } from '../../trace/model/user-error.ts';
import type { PageSettings } from '../../trace/recording/page-channel.ts';
import { withoutUrlSecrets } from '../../trace/rules/private-urls.ts';
import { launchBrowser } from './browser.ts';
import { type BrowserOptions, isHeadless } from './browser-flags.ts';
import { relayConsole, relayDialogs } from './page-console.ts';
import { PageLocations } from './page-locations.ts';
import { PageRecording } from './page-recording.ts';
import { captureScript, PageTargets } from './page-targets.ts';

/** With the time to close the browser, this stays inside the 5 s that a session allows. */
const DRAIN_TIMEOUT_MS = 2000;
/** A run of a set duration ends even if the site never answers. */
const SLOW_SITE_SECONDS = 30;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface PageRun extends BrowserOptions {
  url: string;
  settings: PageSettings;
  /** Counted from the start of the page. */
  durationSeconds: number;
  stopRequested: Promise<unknown>;
  append(batch: Uint8Array): void;
}

/** Runs a page with capture in place, until it closes, its time is up or a stop is requested. */
export async function profilePage(run: PageRun): Promise<void> {
  const locations = new PageLocations(run.url);
  const recording = new PageRecording({
    append: run.append,
    filter: (text) => locations.storedText(text),
    onStopped: (reason) => console.error(`Queuescope stopped recording and kept what it had: ${reason}.`),
  });
  const script = await captureScript(run.settings);

  const browser = await launchBrowser(run);
  try {
    const { devTools } = browser;
    relayConsole(devTools);
    if (isHeadless(run)) relayDialogs(devTools);
    devTools.onOversized = (head): void => {
      if (!head.includes('"Runtime.bindingCalled"')) return;
      recording.refuse(`the page sent a message of more than ${formatBytes(limits.messageBytes)}`);
    };
    const targets = new PageTargets(devTools, script, (sender, payload) =>
      recording.receive(sender, payload),
    );
    await new Promise((resolve, reject) => {
      targets.onLastPageClosed = (): void => resolve(null);
      devTools.on('Inspector.targetCrashed', (_, sessionId) => {
        if (targets.isPage(sessionId)) reject(new UserError('The page crashed.'));
      });
      void browser.exited.then(resolve);
      void run.stopRequested.then(resolve);
      const endAfter = (seconds: number): void =>
        void setTimeout(resolve, Math.min(seconds * 1000, LONGEST_TIMER_MS), null).unref();
      endAfter(run.durationSeconds + SLOW_SITE_SECONDS);
      targets.open(run.url).then(({ failure }) => {
        if (failure) reject(new UserError(`Could not open ${withoutUrlSecrets(run.url)} (${failure}).`));
        endAfter(run.durationSeconds);
      }, reject);
    });
    await Promise.race([targets.drain(), delay(DRAIN_TIMEOUT_MS, null, { ref: false })]);
  } finally {
    await Promise.all([recording.finish(), browser.close()]);
  }
}
