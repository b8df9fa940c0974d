import { CommandKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';

// Each shows on both schemes and carries a label in `--text-on-fill`.
// prettier-ignore
export const kernelPalette = [
  // Hues after Okabe and Ito's set, with lightnesses that keep every pair apart in each kind of colour blindness.
  '#548ce0', '#dea442', '#4dc6a6', '#a47497', '#9cdfed', '#d06949', '#f4d16d', '#b4aafc',
  // For runs with more kernels: the colours that lie furthest from those and from each other, in each kind too.
  '#d57ab2', '#349657', '#b29618', '#b2d5a4', '#7aa4d5', '#e3abce', '#739d81', '#abab7a',
] as const;

/** Greyed, so that host work recedes behind device work. */
const spanPalette = ['#a9b8cf', '#b7c4bb', '#c9bfae', '#bcb5cc', '#a7c2c9', '#c6b6b9'] as const;

/** Past this many names the colours are evenly used anyway, and a hash decides. */
const REMEMBERED_NAMES = 256;

const kernelColours = new Map<string, string>();

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 8;
}

/** By a kernel's full name. New names take the colours in turn, since a hash would often give two of a few the same. */
export function kernelColour(name: string): string {
  if (!kernelColours.has(name) && kernelColours.size < REMEMBERED_NAMES) {
    kernelColours.set(name, kernelPalette[kernelColours.size % kernelPalette.length]);
  }
  return kernelColours.get(name) ?? kernelPalette[hashOf(name) % kernelPalette.length];
}

/** Hands out colours in queue order before any view asks, so that a run looks the same each time that it is opened. */
export function reserveKernelColours({ commands, strings }: Trace, firstRow: number): void {
  const seen = new Uint8Array(strings.length);
  for (let row = firstRow; row < commands.count && kernelColours.size < REMEMBERED_NAMES; row++) {
    const name = commands.name[row];
    if (commands.kind[row] !== CommandKind.kernel || seen[name]) continue;
    seen[name] = 1;
    kernelColour(strings[name]);
  }
}

export function forgetKernelColours(): void {
  kernelColours.clear();
}

export function spanColour(name: string): string {
  return spanPalette[hashOf(name) % spanPalette.length];
}
