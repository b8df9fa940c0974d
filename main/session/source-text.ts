import { readFile, stat } from 'node:fs/promises';
import type { Replies } from '../protocol/types.ts';

const CONTEXT_LINES = 2;
const LINE_CHARS = 300;
const LARGEST_BYTES = 8 * 2 ** 20;

/** A recording may come from anyone, so it can name only local scripts: no network share, no other kind of file. */
const SCRIPT_LOCATION = /^((?:\/(?![/\\])|[a-z]:[\\/]).*\.[cm]?[jt]sx?):(\d+)$/i;

export async function readSourceText(location: string): Promise<Replies['sourceText']> {
  const [, path, line] = SCRIPT_LOCATION.exec(location) ?? [];
  const file = path === undefined ? null : await stat(path).catch(() => null);
  if (!file?.isFile() || file.size > LARGEST_BYTES) return null;
  const firstLine = Math.max(1, Number(line) - CONTEXT_LINES);
  const lines = (await readFile(path, 'utf8'))
    .split(/\r?\n/)
    .slice(firstLine - 1, Number(line) + CONTEXT_LINES);
  return lines.length === 0 ? null : { firstLine, lines: lines.map((text) => text.slice(0, LINE_CHARS)) };
}
