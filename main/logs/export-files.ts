import { rmSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { exportTrace } from '../../trace/export/export-trace.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { refuseToOverwrite, writeAtomically } from '../atomic-write.ts';
import type { SaveFormat } from '../protocol/requests.ts';
import { convertLogs } from './convert-logs.ts';
import { loadTrace } from './load-trace.ts';
import { STANDARD_INPUT } from './read-bytes.ts';
import { savedContents } from './saved-contents.ts';
import type { Source } from './source.ts';

const STANDARD_OUTPUT = '-';

/** Converts on this thread. Returns what could not be read, and so is missing from the output. */
export async function exportFiles(
  paths: string[],
  format: SaveFormat,
  output: string,
): Promise<Trace['problems']> {
  const write = (contents: Iterable<string> | AsyncIterable<string | Uint8Array>): Promise<void> =>
    output === STANDARD_OUTPUT
      ? pipeline(contents, process.stdout, { end: false })
      : writeAtomically(output, contents);
  await refuseToOverwrite(
    paths.map((path) => (path === STANDARD_INPUT ? '/dev/stdin' : path)),
    output,
  );

  if (format !== 'qscope') {
    const trace = await loadTrace(paths);
    await write(exportTrace(trace, format));
    return trace.problems;
  }
  const scratchFolder = await mkdtemp(join(tmpdir(), 'queuescope-'));
  const removeScratch = (): void => rmSync(scratchFolder, { recursive: true, force: true });
  process.once('exit', removeScratch);
  try {
    const source: Source = { recordingPath: join(scratchFolder, 'export.qscope') };
    const { recordingPath } = source;
    await convertLogs(
      { paths, follow: false, recordingPath },
      { onTexts: (texts) => (source.texts = texts) },
    );
    const { problems } = await loadTrace([recordingPath]);
    await write(savedContents(source, format));
    return problems;
  } finally {
    process.off('exit', removeScratch);
    removeScratch();
  }
}
