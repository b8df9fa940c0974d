import { formatBytes } from '../format/units.ts';
import { limits } from '../model/limits.ts';
import { UserError } from '../model/user-error.ts';
import { chromeFormat, createChromeReader } from './chrome/chrome.ts';
import { type DetectedLog, detectFormat } from './detect-format.ts';
import { callLogFormat, CallLogReader } from './intercept/call-log.ts';
import { RunTiming } from './intercept/run-timing.ts';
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
  const read = (index: number, reader: LogReader): Promise<void> =>
    readToEnd(
      { ...sources[index], chunks: logs[index].chunks },
      new TextWindow(index * JOINED_LOG_STRIDE),
      reader,
      output,
    );

  if (logs.length === 1) {
    await read(0, logs[0].format.createReader(output));
  } else {
    const [trace, calls] = [chromeFormat, callLogFormat].map((wanted) =>
      logs.findIndex(({ format }) => format === wanted),
    );
    if (logs.length > 2 || trace < 0 || calls < 0) {
      throw new UserError(
        'Only an OpenCL Intercept Layer call log and the trace of the same run can be opened together. Open these one at a time, or compare them.',
      );
    }
    let timing: RunTiming | null = null;
    await read(
      trace,
      createChromeReader(output, (queue) => (timing = new RunTiming(queue))),
    );
    await read(calls, new CallLogReader(output, timing));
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
