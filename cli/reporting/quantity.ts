const factors: Record<string, Record<string, number>> = {
  us: { ns: 1e-3, us: 1, µs: 1, ms: 1e3, s: 1e6 },
  bytes: { b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 },
  count: { '': 1 },
  percent: { '%': 0.01 },
};

/** Reads text such as `12.5ms` or `2MiB` in the base unit. Null if it is not of that kind. Only 0 needs no unit. */
export function parseQuantity(text: string, unit: string): number | null {
  const match = /^([+-]?\d*\.?\d+) ?([a-zµ%]*)$/.exec(text.toLowerCase());
  if (match === null) return null;
  const factor = Object.hasOwn(factors[unit] ?? {}, match[2]) ? factors[unit][match[2]] : null;
  if (factor !== null) return Number(match[1]) * factor;
  return Number(text) === 0 ? 0 : null;
}
