import { dirname, extname, resolve } from 'node:path';
import { app, type BrowserWindow, dialog, type FileFilter } from 'electron';
import type { Dialogs } from '../session/session.ts';

const anyFile: FileFilter = { name: 'All files', extensions: ['*'] };
const logs: FileFilter = { name: 'Recordings and logs', extensions: ['qscope', 'json', 'gz', 'log', 'txt'] };
const scripts: FileFilter = { name: 'Scripts', extensions: ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'] };

export function nativeDialogs(window: BrowserWindow): Dialogs {
  // Left to itself, Electron starts every dialog in Downloads.
  let folder = app.isPackaged ? app.getPath('documents') : process.cwd();
  return {
    async chooseFiles({ purpose }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        defaultPath: folder,
        properties: purpose === 'log' ? ['openFile', 'multiSelections'] : ['openFile'],
        filters: [purpose === 'log' ? logs : scripts, anyFile],
      });
      if (filePaths.length > 0) folder = dirname(filePaths[0]);
      return filePaths;
    },
    async chooseSavePath({ suggestedName }) {
      const extension = extname(suggestedName).slice(1);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: resolve(folder, suggestedName),
        filters: [{ name: `.${extension} files`, extensions: [extension] }, anyFile],
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      });
      if (canceled || !filePath) return null;
      folder = dirname(filePath);
      return filePath;
    },
  };
}
