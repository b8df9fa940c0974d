const CHUNK_CHARS = 1 << 16;

/** Joins small pieces, so that whoever writes them makes few calls. */
export function* inChunks(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length >= CHUNK_CHARS) {
      yield chunk;
      chunk = '';
    }
  }
  if (chunk !== '') yield chunk;
}

/** Converts each of a trace's strings at most once. */
export function convertingOnce(strings: string[], convert: (text: string) => string): (id: number) => string {
  const converted = Array.from<string | undefined>({ length: strings.length });
  return (id) => (converted[id] ??= convert(strings[id]));
}

/** To the nanosecond, which drops the noise of float arithmetic. Null when unknown. */
export function roundedUs(us: number): number | null {
  return Number.isFinite(us) ? Math.round(us * 1000) / 1000 : null;
}
