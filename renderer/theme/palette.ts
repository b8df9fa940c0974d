// Hues after Okabe and Ito's colour-blind-safe set, evened out in lightness so that each shows on both schemes
// and carries a label in `--text-on-fill`.
export const kernelPalette = [
  '#6a9fe0',
  '#e5a13d',
  '#45b593',
  '#d48cb8',
  '#8fd0ee',
  '#e2805c',
  '#d3c65c',
  '#a79be6',
] as const;

/** Greyed, so that host work recedes behind device work. */
export const spanPalette = ['#a9b8cf', '#b7c4bb', '#c9bfae', '#bcb5cc', '#a7c2c9', '#c6b6b9'] as const;

/** Past this many names the colours are evenly used anyway, and the hash alone decides. */
const BALANCED_NAMES = 64;

const kernelSlots = new Map<string, number>();
const slotUses = kernelPalette.map(() => 0);

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 8;
}

/** A kernel's place in `kernelPalette`, by its full name. It holds for every run that the window shows. */
export function kernelSlot(name: string): number {
  const known = kernelSlots.get(name);
  if (known !== undefined) return known;
  let slot = hashOf(name) % kernelPalette.length;
  if (kernelSlots.size < BALANCED_NAMES) {
    // A bare hash would often give two of a run's few kernels one colour.
    const fewestUses = Math.min(...slotUses);
    while (slotUses[slot] > fewestUses) slot = (slot + 1) % kernelPalette.length;
    slotUses[slot]++;
    kernelSlots.set(name, slot);
  }
  return slot;
}

export function kernelColour(name: string): string {
  return kernelPalette[kernelSlot(name)];
}

export function spanColour(name: string): string {
  return spanPalette[hashOf(name) % spanPalette.length];
}
