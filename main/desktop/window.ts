import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen, session } from 'electron';
import * as z from 'zod/mini';
import { StoredJson } from '../stored-json.ts';
import { confineToApp, PAGE_URL } from './app-origin.ts';

const placement = new StoredJson(
  'window.json',
  z.object({
    bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }),
    maximized: z.boolean(),
  }),
);

/** A crash sooner than this after the last one would only repeat. */
const RELOAD_PAUSE_MS = 30_000;

export async function createWindow(): Promise<BrowserWindow> {
  const saved = await placement.read();
  // The display it was on may be gone.
  const area = (saved ? screen.getDisplayMatching(saved.bounds) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(saved?.bounds.width ?? 1440, area.width);
  const height = Math.min(saved?.bounds.height ?? 900, area.height);
  const position = saved && {
    x: Math.max(area.x, Math.min(saved.bounds.x, area.x + area.width - width)),
    y: Math.max(area.y, Math.min(saved.bounds.y, area.y + area.height - height)),
  };

  confineToApp(session.defaultSession);
  const window = new BrowserWindow({
    ...position,
    width,
    height,
    minWidth: 800,
    minHeight: 500,
    title: 'Queuescope',
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#ffffff',
    webPreferences: {
      preload: join(app.getAppPath(), 'dist/preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (saved?.maximized) window.maximize();

  const { webContents } = window;
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-attach-webview', (event) => event.preventDefault());
  webContents.on('will-navigate', (event, url) => {
    if (url !== PAGE_URL) event.preventDefault();
  });
  let lastCrashMs = -Infinity;
  webContents.on('render-process-gone', (_, { reason }) => {
    // The run goes on without the page, which catches up once it is back.
    if (reason !== 'clean-exit' && performance.now() - lastCrashMs > RELOAD_PAUSE_MS) webContents.reload();
    lastCrashMs = performance.now();
  });
  return window;
}

/** Best effort: a home folder that cannot be written must not keep the app from closing. */
export async function rememberPlacement(window: BrowserWindow): Promise<void> {
  await placement
    .write({ bounds: window.getNormalBounds(), maximized: window.isMaximized() })
    .catch(() => {});
}
