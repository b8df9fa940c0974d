import { join } from 'node:path';
import { app, dialog, Menu, shell } from 'electron';
import { describeError } from '../describe-error.ts';
import { Session } from '../session/session.ts';
import { applyStartup, type Startup } from '../session/startup.ts';
import { homeFolder, makePrivateFolder, savedRunsFolder } from '../user-folders.ts';
import { PAGE_URL, registerAppScheme } from './app-origin.ts';
import { nativeDialogs } from './dialogs.ts';
import { connectWindow, sendEvent } from './ipc.ts';
import { menuUpdater } from './menu.ts';
import { findPlainNode } from './plain-node.ts';
import { createWindow, rememberPlacement } from './window.ts';

function startupFromArguments(): Startup {
  const args = process.argv.slice(1);
  const plain = args.filter((arg) => arg === '-' || !arg.startsWith('-'));
  return {
    // Run as `electron . FILE`, the first is the app's own folder.
    files: plain.slice(process.defaultApp ? 1 : 0),
    follow: args.includes('--follow'),
    demo: args.includes('--demo'),
  };
}

const startup = startupFromArguments();
let openFile = (path: string): void => void startup.files.push(path);

async function start(): Promise<void> {
  const window = await createWindow();
  const session = new Session({ node: findPlainNode, dialogs: nativeDialogs(window) });
  const show = async (what: Startup): Promise<void> => {
    const outcome = await applyStartup(session, what);
    if (!outcome.ok) await dialog.showMessageBox(window, { type: 'error', message: outcome.message });
  };
  openFile = (path) => void show({ files: [path] });
  connectWindow(window, session);

  const updateMenu = menuUpdater({
    command: (command) => sendEvent(window, { type: 'menu', command }),
    openFile,
    showSavedRuns: () => void makePrivateFolder(savedRunsFolder()).then(shell.openPath),
  });
  updateMenu(null);
  session.subscribe((event) => event.type === 'state' && updateMenu(event.state));

  window.on('close', (event) => {
    event.preventDefault();
    const placementSaved = rememberPlacement(window);
    window.hide();
    void Promise.all([placementSaved, session.close()]).finally(() => app.exit(0));
  });

  void show(startup);
  // A reload or a close while the page loads rejects this, and is no failure.
  window.loadURL(PAGE_URL).catch((error: unknown) => console.error(describeError(error)));
}

app.setPath('userData', join(homeFolder(), 'chromium'));
// Spares building a default menu that ours replaces.
Menu.setApplicationMenu(null);
registerAppScheme();
app.on('open-file', (event, path) => {
  event.preventDefault();
  openFile(path);
});
app
  .whenReady()
  .then(start)
  .catch((error: unknown) => {
    dialog.showErrorBox('Queuescope could not start', describeError(error));
    app.exit(1);
  });
