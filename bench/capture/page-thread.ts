import { launchBrowser } from '../../main/capture/browser.ts';
import { captureScript, PageTargets } from '../../main/capture/page-targets.ts';
import { serveSite } from '../../test/capture/support/site.ts';
import type { TimingMode } from '../../trace/model/notes.ts';
import type { Contender } from './turns.ts';

/** A loop in a browser of its own. A turn gives its thread's CPU time for each dispatch. Without `timing`, it is bare. */
export async function startPageLoop(
  loop: string,
  dispatches: number,
  timing?: TimingMode,
): Promise<Contender> {
  const site = await serveSite({ '/': '' });
  const { devTools, close } = await launchBrowser({ headless: true, adapter: 'auto' });
  let messages = 0;
  const script = timing ? await captureScript({ originMs: Date.now(), timing }) : '';
  const { sessionId } = await new PageTargets(devTools, script, () => messages++).open(site.origin);
  const threadSecondsAfter = async (expression: string): Promise<number> => {
    const { exceptionDetails } = await devTools.send(
      'Runtime.evaluate',
      { expression, awaitPromise: true },
      sessionId,
    );
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description);
    const { metrics } = await devTools.send('Performance.getMetrics', undefined, sessionId);
    return metrics.find(({ name }) => name === 'ThreadTime')!.value;
  };

  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' }, sessionId);
  await threadSecondsAfter(`import('/test/capture/programs/dispatch-loop.mjs')
    .then(({ prepareLoop }) => prepareLoop('${loop}')).then((run) => void (globalThis.run = run))`);
  site.close();
  let threadSeconds = await threadSecondsAfter(`run(${dispatches})`);
  return {
    // From the end of the last turn, so that what the thread did in between counts too.
    async takeTurn() {
      const before = threadSeconds;
      threadSeconds = await threadSecondsAfter(`run(${dispatches})`);
      if (timing && messages === 0) throw new Error('The page was not captured.');
      return ((threadSeconds - before) * 1e6) / dispatches;
    },
    close,
  };
}
