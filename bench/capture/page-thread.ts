import { launchBrowser } from '../../main/capture/browser.ts';
import { captureScript, PageTargets } from '../../main/capture/page-targets.ts';
import { serveSite } from '../../test/capture/support/site.ts';
import type { TimingMode } from '../../trace/model/notes.ts';

/** CPU time that a page's thread takes for each dispatch of a loop. Without `timing`, nothing is captured. */
export async function pageThreadUs(loop: string, dispatches: number, timing?: TimingMode): Promise<number> {
  const site = await serveSite({ '/': '' });
  const { devTools, close } = await launchBrowser({ headless: true, adapter: 'auto' });
  try {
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
    const warmSeconds = await threadSecondsAfter(`run(${dispatches})`);
    const endSeconds = await threadSecondsAfter(`run(${dispatches})`);
    if (timing && messages === 0) throw new Error('The page was not captured.');
    return ((endSeconds - warmSeconds) * 1e6) / dispatches;
  } finally {
    await close();
    site.close();
  }
}
