import { limits } from '../model/limits.ts';
import { UserError } from '../model/user-error.ts';
import { chromeFormat } from './chrome/chrome.ts';
import { cldnnFormat } from './cldnn.ts';
import { callLogFormat } from './intercept/call-log.ts';
import { libxsmmFormat } from './libxsmm.ts';
import { CutShort, FollowingEnded, type LogFormat } from './log-format.ts';
import { Lookahead } from './lookahead.ts';
import { onednnFormat } from './onednn/onednn.ts';

const logFormats = [chromeFormat, onednnFormat, cldnnFormat, callLogFormat, libxsmmFormat];

/** Most logs show their format at once, so the search goes a little at a time. */
const STEP_BYTES = 1 << 14;
/** Longer than any signature. */
const OVERLAP_CHARS = 1000;

export interface DetectedLog {
  format: LogFormat;
  /** All of the text, from its first byte. */
  chunks: AsyncIterable<Uint8Array>;
}

/** The format whose signature comes first, which may be after much of a program's own output. */
export async function detectFormat(name: string, chunks: AsyncIterable<Uint8Array>): Promise<DetectedLog> {
  const lookahead = new Lookahead(chunks);
  const decoder = new TextDecoder();
  let text = '';
  let isBlank = true;
  for (let chunk; lookahead.bytes < limits.recordBytes && (chunk = await lookahead.next());) {
    for (let at = 0; at < chunk.length; at += STEP_BYTES) {
      text =
        text.slice(-OVERLAP_CHARS) + decoder.decode(chunk.subarray(at, at + STEP_BYTES), { stream: true });
      isBlank &&= text.trim() === '';
      const format = firstSigned(text);
      if (format) return { format, chunks: lookahead.all() };
    }
  }
  await lookahead.close().catch((error: unknown) => {
    if (error instanceof CutShort) throw new UserError(`${name} holds nothing to show. ${error.message}`);
    if (!(error instanceof FollowingEnded)) throw error;
  });
  const titles = logFormats.map(({ title }) => title).join(', ');
  throw new UserError(
    `${name} ${isBlank ? 'is empty' : 'is not in a format that Queuescope knows'}.\n` +
      `It reads ${titles} and its own .qscope recordings, plain or gzipped.`,
  );
}

function firstSigned(text: string): LogFormat | undefined {
  return logFormats
    .map((format) => ({ format, at: text.search(format.signature) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)[0]?.format;
}
