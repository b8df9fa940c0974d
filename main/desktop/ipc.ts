import { type BrowserWindow, ipcMain } from 'electron';
import type { Channels, Outcome, SessionEvent } from '../protocol/types.ts';
import type { Session } from '../session/session.ts';
import { PAGE_URL } from './app-origin.ts';

const channels: Channels = { request: 'queuescope:request', event: 'queuescope:event' };

export function sendEvent(window: BrowserWindow, event: SessionEvent): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed())
    window.webContents.send(channels.event, event);
}

/** The only use of `ipcMain`. It answers the top frame of our own page and nobody else. */
export function connectWindow(window: BrowserWindow, session: Session): void {
  ipcMain.handle(channels.request, async ({ senderFrame }, method, params): Promise<Outcome> => {
    const isOurPage =
      !window.isDestroyed() &&
      senderFrame === window.webContents.mainFrame &&
      senderFrame.url.split('#')[0] === PAGE_URL;
    return isOurPage ? session.request(method, params) : { ok: false, message: 'This page may not ask.' };
  });
  session.subscribe((event) => sendEvent(window, event));
}
