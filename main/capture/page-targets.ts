import { readFile } from 'node:fs/promises';
import type { Protocol } from 'devtools-protocol';
import { PageGlobal, type PageSettings } from '../../trace/recording/page-channel.ts';
import { pageEntry } from '../package-paths.ts';
import type { DevToolsPipe } from './devtools-pipe.ts';

const DOCUMENTS = ['page', 'iframe'];
const WORKERS = ['worker', 'shared_worker', 'service_worker'];
const HOLD_NEW_TARGETS = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
/** Shared and service workers are reached from the browser, and a second session would record them twice. */
const CHILD_TARGETS = [{ type: 'iframe' }, { type: 'worker' }];

interface Target {
  info: Protocol.Target.TargetInfo;
  isReady: Promise<unknown>;
}

/** The capture layer, ready to be evaluated in a page or worker. */
export async function captureScript(settings: PageSettings): Promise<string> {
  const bundle = await readFile(pageEntry('capture'), 'utf8');
  return `((pageSettings) => {\n${bundle}\n})(${JSON.stringify(settings)})`;
}

/** Holds every new page, frame and worker of a browser until `script` is in place, ahead of its own code. */
export class PageTargets {
  onLastPageClosed = (): void => {};
  private readonly devTools: DevToolsPipe;
  private readonly script: string;
  /** By session. */
  private readonly targets = new Map<string, Target>();
  /** The JavaScript contexts that have sent anything, by sender. */
  private readonly senders = new Map<string, [sessionId: string, contextId: number]>();
  private readonly uniqueContextIds = new Map<string, string>();

  constructor(devTools: DevToolsPipe, script: string, onMessage: (sender: string, payload: string) => void) {
    this.devTools = devTools;
    this.script = script;
    devTools.on('Target.attachedToTarget', ({ sessionId, targetInfo: info }) => {
      this.targets.set(sessionId, { info, isReady: this.prepare(sessionId, info) });
    });
    devTools.on('Target.detachedFromTarget', ({ sessionId }) => {
      const wasPage = this.isPage(sessionId);
      this.targets.delete(sessionId);
      const hasPages = [...this.targets.keys()].some((other) => this.isPage(other));
      if (wasPage && !hasPages) this.onLastPageClosed();
    });
    devTools.on('Debugger.paused', (_, sessionId) => {
      devTools
        .send('Runtime.evaluate', { expression: script, disableBreaks: true }, sessionId)
        .catch(() => {});
      // The debugger must not stay on, because WebAssembly runs unoptimised under it.
      devTools.send('Debugger.resume', {}, sessionId).catch(() => {});
      devTools.send('Debugger.disable', undefined, sessionId).catch(() => {});
    });
    // A context's number starts again when a navigation changes process.
    devTools.on('Runtime.executionContextCreated', ({ context }, sessionId) => {
      this.uniqueContextIds.set(`${sessionId} ${context.id}`, context.uniqueId);
    });
    devTools.on('Runtime.bindingCalled', ({ executionContextId, payload }, sessionId) => {
      const context = `${sessionId} ${executionContextId}`;
      const sender = `${context} ${this.uniqueContextIds.get(context)}`;
      this.senders.set(sender, [sessionId, executionContextId]);
      onMessage(sender, payload);
    });
  }

  isPage(sessionId: string): boolean {
    return this.targets.get(sessionId)?.info.type === 'page';
  }

  /** Opens a window on `url`. A `failure` is the browser's own, such as `net::ERR_CONNECTION_REFUSED`. */
  async open(url: string): Promise<{ sessionId: string; failure?: string }> {
    const { devTools } = this;
    await devTools.send('Browser.setDownloadBehavior', { behavior: 'deny' });
    await devTools.send('Target.setAutoAttach', HOLD_NEW_TARGETS);
    const { targetId } = await devTools.send('Target.createTarget', { url: 'about:blank' });
    const [sessionId, { isReady }] = [...this.targets].find(([, { info }]) => info.targetId === targetId)!;
    await isReady;
    return { sessionId, failure: (await devTools.send('Page.navigate', { url }, sessionId)).errorText };
  }

  /** Resolves once every context has sent what it had in flight. A hung page never lets it. */
  async drain(): Promise<void> {
    const expression = `globalThis[Symbol.for('${PageGlobal.drain}')]().then(() => {})`;
    await Promise.allSettled(
      [...this.senders.values()]
        .filter(([sessionId]) => this.targets.has(sessionId))
        .map(([sessionId, contextId]) =>
          this.devTools.send('Runtime.evaluate', { expression, contextId, awaitPromise: true }, sessionId),
        ),
    );
  }

  /** Sent all at once: a session runs them in order, and a held service worker answers none until it runs. */
  private prepare(sessionId: string, { type }: Protocol.Target.TargetInfo): Promise<unknown> {
    const send: DevToolsPipe['send'] = (method, params) => this.devTools.send(method, params, sessionId);
    const steps: Promise<unknown>[] = [];
    if (DOCUMENTS.includes(type) || WORKERS.includes(type)) {
      steps.push(
        send('Runtime.enable'),
        send('Log.enable'),
        send('Runtime.addBinding', { name: PageGlobal.send }),
        send('Target.setAutoAttach', { ...HOLD_NEW_TARGETS, filter: CHILD_TARGETS }),
      );
    }
    if (DOCUMENTS.includes(type)) {
      steps.push(
        send('Page.enable'),
        send('Page.addScriptToEvaluateOnNewDocument', { source: this.script, runImmediately: true }),
      );
    } else if (WORKERS.includes(type)) {
      // A held worker has no WebGPU interfaces yet, so it is stopped again right before its first script.
      steps.push(
        send('Debugger.enable'),
        send('Debugger.setInstrumentationBreakpoint', { instrumentation: 'beforeScriptExecution' }),
      );
    }
    // A target may close at any moment, which is no failure.
    return Promise.allSettled([...steps, send('Runtime.runIfWaitingForDebugger')]);
  }
}
