import type { Trace } from '../model/trace.ts';
import { chromeJson } from './chrome.ts';
import { cldnnLines } from './cldnn.ts';
import { csvRows } from './csv.ts';
import { jsonLines } from './jsonl.ts';
import { inChunks } from './text-chunks.ts';

const exporters = { jsonl: jsonLines, chrome: chromeJson, cldnn: cldnnLines, csv: csvRows };

export type ExportFormat = keyof typeof exporters;

/** The text of the export, a piece at a time. */
export function exportTrace(trace: Trace, format: ExportFormat): Iterable<string> {
  return inChunks(exporters[format](trace));
}
