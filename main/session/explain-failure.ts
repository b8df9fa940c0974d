import { pathToFileURL } from 'node:url';
import type { RunState } from '../protocol/types.ts';
import type { Exit } from '../workload/supervised-process.ts';

const SEARCHED_CHARS = 20_000;
const MESSAGE_CHARS = 400;

/** Picks the error, and its place in the workload's own file, out of what Node printed as it died. */
export function explainFailure(
  { exitCode, signal }: Exit,
  stderr: string,
  scriptPath: string | null,
): Pick<RunState, 'error' | 'errorAt'> {
  if (signal !== null) return { error: `The workload was ended by ${signal}.`, errorAt: null };

  const tail = stderr.slice(-SEARCHED_CHARS);
  const lines = tail.split(/\r?\n/).filter((line) => line.trim() !== '');
  const compileError = /: ERROR: (.+)/.exec(tail)?.[1];
  const thrown = lines.findLast((line) => /^\w*(Error|Exception)\b.*: /.test(line));
  const message = (compileError ?? thrown ?? lines.at(-1))?.trim().slice(0, MESSAGE_CHARS);
  const status = `The workload exited with status ${exitCode}.`;
  if (message === undefined) return { error: status, errorAt: null };

  const place = scriptPath === null ? null : firstPlaceIn(tail, scriptPath);
  return {
    error: (compileError ?? thrown) ? message : `${status} ${message}`,
    errorAt: place && { ...place, message },
  };
}

function firstPlaceIn(text: string, path: string): { line: number; column: number } | null {
  const mentions = text.replaceAll(pathToFileURL(path).href, path).split(`${path}:`).slice(1);
  const places = mentions.flatMap((rest) => {
    const match = /^(\d+)(?::(\d+))?/.exec(rest);
    return match ? [{ line: Number(match[1]), column: Math.max(1, Number(match[2] ?? 1)) }] : [];
  });
  return places.find(({ column }) => column > 1) ?? places[0] ?? null;
}
