import { extname } from 'node:path';
import { type BrowserWindow, dialog, type FileFilter } from 'electron';
import type { Dialogs } from '../session/session.ts';

const anyFile: FileFilter = { name: 'All files', extensions: ['*'] };
const logs: FileFilter = { name: 'Recordings and logs', extensions: ['qscope', 'json', 'gz', 'log', 'txt'] };
const scripts: FileFilter = { name: 'Scripts', extensions: ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'] };

export function nativeDialogs(window: BrowserWindow): Dialogs {
  return {
    async chooseFiles({ purpose }) {
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: purpose === 'log' ? ['openFile', 'multiSelections'] : ['openFile'],
        filters: [purpose === 'log' ? logs : scripts, anyFile],
      });
      return filePaths;
    },
    async chooseSavePath({ suggestedName }) {
      const extension = extname(suggestedName).slice(1);
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: suggestedName,
        filters: [{ name: `.${extension} files`, extensions: [extension] }, anyFile],
        properties: ['showOverwriteConfirmation', 'createDirectory'],
      });
      return canceled || !filePath ? null : filePath;
    },
  };
}
