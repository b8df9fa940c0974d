import type { Trace } from '../model/trace.ts';
import { commandKindNames, dependencyStamps, hasBarrier, ownDurationText } from './command-facts.ts';
import { convertingOnce, microsecondsText } from './text-chunks.ts';

/** Without it, Excel reads UTF-8 as the machine's legacy code page. */
const BYTE_ORDER_MARK = '\ufeff';

/** A spreadsheet runs a cell that starts like a formula, quoted or not. An apostrophe keeps it text. */
function textCell(text: string): string {
  const inert = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One command a row, in queue order. An unknown figure is an empty cell. */
export function* csvRows(trace: Trace): Generator<string> {
  const { commands, tracks, strings } = trace;
  const { stamp, kind, name, track, enqueueUs, startUs, bytes, location } = commands;
  const cell = convertingOnce(strings, textCell);
  const beyondAscii = strings.map((text) => /\P{ASCII}/u.test(text));
  const columns = [name, location, tracks.name, tracks.group];
  if (beyondAscii.includes(true) && columns.some((ids) => ids.some((id) => beyondAscii[id]))) {
    yield BYTE_ORDER_MARK;
  }
  yield 'stamp,kind,name,device,queue,deps,barrier,enqueueUs,startUs,durationUs,bytes,source\r\n';
  for (let row = 0; row < commands.count; row++) {
    yield (
      `${stamp[row]},${commandKindNames[kind[row]]},${cell(name[row])},` +
      `${cell(tracks.group[track[row]])},${cell(tracks.name[track[row]])},` +
      `${dependencyStamps(trace, row).join(' ')},${hasBarrier(trace, row)},` +
      `${microsecondsText(enqueueUs[row]) ?? ''},${microsecondsText(startUs[row]) ?? ''},${ownDurationText(trace, row) ?? ''},` +
      `${Number.isNaN(bytes[row]) ? '' : bytes[row]},${cell(location[row])}\r\n`
    );
  }
}
