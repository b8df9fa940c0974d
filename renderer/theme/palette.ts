// Hues after Okabe and Ito's set, with lightnesses that keep every pair apart in each kind of colour blindness.
// Each shows on both schemes and carries a label in `--text-on-fill`.
export const kernelPalette = [
  '#548ce0',
  '#dea442',
  '#4dc6a6',
  '#a47497',
  '#9cdfed',
  '#d06949',
  '#f4d16d',
  '#b4aafc',
] as const;

/** Greyed, so that host work recedes behind device work. */
const spanPalette = ['#a9b8cf', '#b7c4bb', '#c9bfae', '#bcb5cc', '#a7c2c9', '#c6b6b9'] as const;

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
function kernelSlot(name: string): number {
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
