import { format } from 'node:util';
import type { Protocol } from 'devtools-protocol';
import type { DevToolsPipe } from './devtools-pipe.ts';

const TO_STDERR = new Set(['error', 'warning', 'assert']);
/** All but tab and line feed, so that a page cannot send the terminal escape codes. */
const CONTROL_CHARACTER = /[^\P{Cc}\t\n]/gu;

/** Prints what the page and its workers log or throw, and the browser's own warnings about them. */
export function relayConsole(devTools: DevToolsPipe): void {
  devTools.on('Runtime.consoleAPICalled', ({ type, args }) => {
    if (args.length > 0) print(TO_STDERR.has(type), format(...args.map(valueOf)));
  });
  devTools.on('Runtime.exceptionThrown', ({ exceptionDetails: { text, exception } }) => {
    print(true, exception ? format('%s', text, valueOf(exception)) : text);
  });
  devTools.on('Log.entryAdded', ({ entry: { source, level, text, url } }) => {
    // A worker's messages also come from its own session, and no page asks for its icon.
    if (source === 'worker' || !TO_STDERR.has(level) || url?.endsWith('/favicon.ico')) return;
    print(true, source === 'network' ? `${text}: ${url}` : text);
  });
}

/** Without a window, nobody could answer an `alert()`, and the page would wait for ever. */
export function relayDialogs(devTools: DevToolsPipe): void {
  devTools.on('Page.javascriptDialogOpening', ({ type, message }, sessionId) => {
    print(true, `${type}: ${message}`);
    devTools
      .send('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' }, sessionId)
      .catch(() => {});
  });
}

function print(isError: boolean, text: string): void {
  (isError ? process.stderr : process.stdout).write(`${text.replace(CONTROL_CHARACTER, '\uFFFD')}\n`);
}

function valueOf(object: Protocol.Runtime.RemoteObject): unknown {
  const { preview, subtype, className } = object;
  if ('value' in object) return object.value;
  const isList = subtype === 'array' || subtype === 'typedarray';
  if (preview === undefined || !(isList || className === 'Object')) return object.description;
  const parts = preview.properties
    .filter(({ name }) => !isList || /^\d/.test(name))
    .map(({ name, value }) => (isList ? value : `${name}: ${value}`));
  if (preview.overflow) parts.push('…');
  return isList ? `[ ${parts.join(', ')} ]` : `{ ${parts.join(', ')} }`;
}
