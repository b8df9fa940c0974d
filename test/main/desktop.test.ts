import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { hasElectron, openDesktop } from '../support/app.ts';
import { scratchFolder } from '../support/environment.ts';
import { processHasEnded } from '../support/processes.ts';
import { patiently } from '../support/session-client.ts';

async function launch(home = scratchFolder()) {
  const desktop = await openDesktop({ home });
  onTestFinished(() => desktop.close().catch(() => {}));
  await desktop.page.locator('main').waitFor();
  return { ...desktop, home };
}

describe.runIf(hasElectron)('the desktop shell', () => {
  it('gives the page two functions, and no Node, network, disk or way out', async () => {
    const { page, app } = await launch();
    let requests = 0;
    const server = createServer((_, response) => response.end(String(++requests))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

    const reach = await page.evaluate(async (outside) => {
      const fetches = (target: string) =>
        fetch(target, { mode: 'no-cors' }).then(
          () => true,
          () => false,
        );
      const inline = Object.assign(document.createElement('script'), {
        textContent: 'window.inlineRan = true',
      });
      document.head.append(inline);
      return {
        bridge: Object.keys(window.queuescope).sort(),
        node: ['require', 'process', 'Buffer'].filter((name) => name in window),
        network: await fetches(outside),
        disk: await fetches('file:///'),
        inlineScript: 'inlineRan' in window,
        popup: window.open(outside) !== null,
        notifications: await Notification.requestPermission(),
      };
    }, url);
    expect(reach).toEqual({
      bridge: ['request', 'subscribe'],
      node: [],
      network: false,
      disk: false,
      inlineScript: false,
      popup: false,
      notifications: 'denied',
    });

    const wasPrevented = await app.evaluate(({ BrowserWindow }, outside) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      void webContents.executeJavaScript(`location.href = '${outside}'`);
      return new Promise((resolve) =>
        webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
      );
    }, url);
    expect([wasPrevented, requests]).toEqual([true, 0]);
  });

  it('answers no other window, even one with the bridge', async () => {
    const { app } = await launch();
    const outcome = await app.evaluate(async ({ app: electronApp, BrowserWindow }) => {
      const preload = `${electronApp.getAppPath()}/dist/preload/index.cjs`;
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL('data:text/html,');
      return other.webContents.executeJavaScript(`queuescope.request('state', {})`);
    });
    expect(outcome).toEqual({ ok: false, message: 'This page may not ask.' });
  });

  it.each(['quits', 'is killed'])('leaves no workload behind when it %s', async (how) => {
    const { page, app, home, close } = await launch();
    const path = join(home, 'stuck.mjs');
    writeFileSync(path, `process.on('SIGTERM', () => {}); console.log(process.pid); for (;;);`);
    const ask = (method: string, params: object) =>
      page.evaluate(([m, p]) => window.queuescope.request(m, p), [method, params]);
    await ask('run', {
      workload: { kind: 'script', path },
      args: [],
      timing: 'off',
      adapter: 'auto',
      rerunOnSave: false,
    });
    const { text } = await vi.waitUntil(
      async () => (await ask('output', { runId: 1, fromChunk: 0 })).value.chunks[0],
      patiently,
    );
    expect(processHasEnded(Number(text))).toBe(false);

    if (how === 'quits') await close();
    else process.kill(await app.evaluate(() => process.pid), 'SIGKILL');
    await vi.waitUntil(() => processHasEnded(Number(text)), patiently);
  });

  it('opens where it was closed', async () => {
    const bounds = { x: 40, y: 60, width: 900, height: 640 };
    const first = await launch();
    await first.app.evaluate(
      ({ BrowserWindow }, wanted) => BrowserWindow.getAllWindows()[0].setBounds(wanted),
      bounds,
    );
    await first.close();
    const second = await launch(first.home);
    expect(
      await second.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds()),
    ).toEqual(bounds);
  });
});
