export const UNKNOWN = 'unknown';

/** Three significant digits, without an exponent or trailing zeros. */
function rounded(value: number): string {
  return Math.abs(value) >= 100 ? formatCount(Math.round(value)) : String(Number(value.toPrecision(3)));
}

function isKnown(value: number | null): value is number {
  return value !== null && !Number.isNaN(value);
}

export function formatCount(count: number | null): string {
  // By hand, because the first use of Intl costs a short command a tenth of its time.
  return isKnown(count) ? String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',') : UNKNOWN;
}

export function formatDuration(us: number | null): string {
  if (!isKnown(us)) return UNKNOWN;
  const size = Math.abs(us);
  if (size >= 999_500) return `${rounded(us / 1e6)} s`;
  if (size >= 999.5) return `${rounded(us / 1e3)} ms`;
  if (size >= 0.9995 || size === 0) return `${rounded(us)} µs`;
  return `${Math.round(us * 1e3)} ns`;
}

const byteUnits = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export function formatBytes(bytes: number | null): string {
  if (!isKnown(bytes)) return UNKNOWN;
  const power = Math.min(byteUnits.length - 1, Math.floor(Math.log2(Math.max(1, Math.abs(bytes))) / 10));
  return `${rounded(bytes / 1024 ** power)} ${byteUnits[power]}`;
}

export function formatPercent(fraction: number | null): string {
  if (!isKnown(fraction)) return UNKNOWN;
  if (fraction > 0 && fraction < 0.0005) return '<0.1%';
  if (fraction < 1 - 1e-9 && fraction >= 0.9995) return '>99.9%';
  return `${Number((fraction * 100).toFixed(1))}%`;
}
