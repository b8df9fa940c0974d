import { formatBytes } from '../format/units.ts';
import { limits } from '../model/limits.ts';
import { UserError } from '../model/user-error.ts';
import { type DetectedLog, detectFormat } from './detect-format.ts';
import { CutShort, FollowingEnded, type LogReader } from './log-format.ts';
import { LogOutput } from './log-output.ts';
import { JOINED_LOG_STRIDE } from './text-offset.ts';
import { TextWindow } from './text-window.ts';

/** An unfinished record longer than this is tried again only once it has doubled, which keeps time linear. */
const LONG_RECORD_BYTES = 1 << 16;

export interface LogSource {
  name: string;
  /** UTF-8 text, cut anywhere. A chunk need only stay intact until the next is asked for. */
  chunks: AsyncIterable<Uint8Array>;
  /** Text arrives as it is written, so each chunk is shown at once. */
  isLive: boolean;
}

/** Turns a log, or two logs of one run, into batches. */
export async function importLogs(sources: LogSource[], onBatch: (batch: Uint8Array) => void): Promise<void> {
  const logs: DetectedLog[] = [];
  for (const { name, chunks } of sources) logs.push(await detectFormat(name, chunks));
  const output = new LogOutput(onBatch);
  output.info({ title: sources.map(({ name }) => name).join(' + '), format: logs[0].format.id });
  const readers = [logs[0].format.createReader(output)];
  for (const [index, reader] of readers.entries()) {
    const source = { ...sources[index], chunks: logs[index].chunks };
    await readToEnd(source, new TextWindow(index * JOINED_LOG_STRIDE), reader, output);
  }
  output.end();
}

async function readToEnd(
  source: LogSource,
  window: TextWindow,
  reader: LogReader,
  output: LogOutput,
): Promise<void> {
  let retryAtBytes = 0;
  let isFirst = true;
  try {
    for await (const chunk of source.chunks) {
      window.append(chunk);
      if (window.unreadBytes < retryAtBytes) continue;
      reader.read(window);
      const left = window.unreadBytes;
      if (left > limits.recordBytes) {
        throw new UserError(
          `${source.name}: line ${window.line} starts a record longer than ${formatBytes(limits.recordBytes)}, the limit.`,
        );
      }
      retryAtBytes = left > LONG_RECORD_BYTES ? Math.min(left * 2, limits.recordBytes + 1) : 0;
      if (!reader.holdsBatch && (isFirst || source.isLive || output.writer.isFull)) output.flush();
      isFirst = false;
    }
  } catch (error) {
    if (error instanceof CutShort) output.cut(null, error.message);
    else if (error instanceof FollowingEnded) output.endsByChoice();
    else throw error;
    // What is left is part of a record, even if it happens to look whole.
    reader.read(window);
    window.start = window.end;
  }
  reader.read(window);
  reader.finish(window);
}
