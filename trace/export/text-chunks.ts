const CHUNK_CHARS = 1 << 18;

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

/** By nanoseconds, what follows the whole microseconds. */
const DECIMALS = Array.from({ length: 1000 }, (_, ns) => String(ns / 1000).slice(1));

/** To the nanosecond, which drops the noise of float arithmetic. Null when unknown. */
export function microsecondsText(us: number): string | null {
  if (!Number.isFinite(us)) return null;
  // Printing a whole number is several times faster than printing a fraction.
  const ns = Math.round(Math.abs(us) * 1000);
  const wholeUs = Math.floor(ns / 1000);
  return `${us < 0 && ns > 0 ? '-' : ''}${wholeUs}${DECIMALS[ns - wholeUs * 1000] ?? ''}`;
}
