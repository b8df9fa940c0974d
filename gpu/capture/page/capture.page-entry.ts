// Runs first in every page, frame and worker of the profiled browser.
import { PageGlobal, type PageSettings } from '../../../trace/recording/page-channel.ts';
import { Recorder } from '../../recorder/recorder.ts';
import { backendNamed } from '../../device/backend-names.ts';
import { CaptureLayer } from '../capture-layer.ts';
import type { Interfaces } from '../host.ts';
import { replaceMethod } from '../patcher.ts';
import { pageStack } from './page-stack.ts';

declare const pageSettings: PageSettings;

/** The parts of a window's or worker's global object that are used here. */
interface Scope {
  [PageGlobal.send]?: (base64: string) => void;
  GPUAdapter?: unknown;
  document?: unknown;
  name?: string;
  location: { origin: string; pathname: string };
  addEventListener(type: string, listener: () => void): void;
}

/** How long `window.close()` may be put off for the last times. */
const LONGEST_CLOSE_DELAY_MS = 2000;

function start(scope: Scope, send: (base64: string) => void): void {
  const { setTimeout, console } = globalThis;
  const isWorker = scope.document === undefined;
  const script = scope.location.pathname.split('/').at(-1);
  const layer = new CaptureLayer({
    recorder: new Recorder({
      originMs: pageSettings.originMs,
      send: (batch) => send((batch as Uint8Array & { toBase64(): string }).toBase64()),
      later: (callback, delayMs) => void setTimeout(callback, delayMs),
      onStopped: (reason) => console.error(`Queuescope stopped recording and kept what it had: ${reason}.`),
    }),
    timing: pageSettings.timing,
    threadName: isWorker ? `Worker ${scope.name || script}` : 'Main thread',
    programName: scope.location.origin,
    isWorker,
    compilesElsewhere: true,
    locate: pageStack,
    backendOf: (info) => backendNamed(Reflect.get(info, 'backend')),
  });
  layer.install(scope as unknown as Interfaces);
  Object.defineProperty(scope, Symbol.for(PageGlobal.drain), { value: () => layer.drain() });

  if (isWorker) {
    for (const method of ['postMessage', 'close']) layer.flushBefore(scope, method);
    return;
  }
  scope.addEventListener('pagehide', () => layer.flush());
  replaceMethod(scope, 'close', (close) => () => {
    const tooLate = new Promise((resolve) => setTimeout(resolve, LONGEST_CLOSE_DELAY_MS));
    void Promise.race([layer.drain(), tooLate]).then(() => close.call(scope));
  });
}

const scope = globalThis as unknown as Scope;
const send = scope[PageGlobal.send];
delete scope[PageGlobal.send];
// WebGPU exists in secure contexts only.
if (send && scope.GPUAdapter && !(Symbol.for(PageGlobal.drain) in scope)) start(scope, send);
