import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Real logs with a MANIFEST.tsv, and reference tools. Tests that need them are skipped without them. */
export const corpusFolder = process.env.QUEUESCOPE_TEST_CORPUS;
export const toolsFolder = process.env.QUEUESCOPE_TEST_TOOLS;

/** A folder that goes when the test ends. Its name keeps paths with spaces and accents under test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'queuescope tëst '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}
