import type { KeyPart } from '../results/caches.ts';

const SAMPLED_KEYS = 2000;
const LISTED_PARTS = 5;
const CONTEXT_CHARS = 16;
/** A hash, a number, a word or one other character. */
const TOKEN = /\b(?=[a-f]*\d)[\da-f]{6,}\b|\d+(?:\.\d+)?|[a-z_]+|./gis;

/**
 * Lines up the keys that are built alike, token by token, and finds the places where they differ. Only the
 * commonest build is compared: between builds, everything differs.
 */
export function varyingKeyParts(keys: string[]): KeyPart[] {
  const builds = new Map<string, string[][]>();
  for (const key of keys.slice(0, SAMPLED_KEYS)) {
    const tokens = key.slice(0, 1000).match(TOKEN) ?? [];
    const build = tokens.map((token) => (/\w/.test(token) ? '*' : token)).join('');
    if (!builds.has(build)) builds.set(build, []);
    builds.get(build)?.push(tokens);
  }
  const [alike] = [...builds.values()].sort((a, b) => b.length - a.length);
  if (alike === undefined) return [];
  return alike[0]
    .map((_, place) => ({ place, values: [...new Set(alike.map((tokens) => tokens[place]))] }))
    .filter(({ values }) => values.length > 1)
    .sort((a, b) => b.values.length - a.values.length)
    .slice(0, LISTED_PARTS)
    .map(({ place, values }) => ({
      pattern: patternAround(alike[0], place),
      distinctValues: values.length,
      examples: values.slice(0, 4),
    }));
}

function patternAround(tokens: string[], place: number): string {
  const before = tokens.slice(0, place).join('');
  const after = tokens.slice(place + 1).join('');
  const left = before.length > CONTEXT_CHARS ? `…${before.slice(-CONTEXT_CHARS)}` : before;
  const right = after.length > CONTEXT_CHARS ? `${after.slice(0, CONTEXT_CHARS)}…` : after;
  return `${left}*${right}`;
}
