import { animate } from '../painting.ts';
import { useTimeline } from '../store.ts';
import { panBy, zoomBy } from '../viewport.ts';

// Zoom is counted in e-folds, and pan in widths of the view.
const perTap = { zoom: 0.4, pan: 0.15 };
const perSecondHeld = { zoom: 4, pan: 1.4 };
const HOLD_DELAY_MS = 120;
const EASING_MS = 40;
const LONGEST_STEP_MS = 50;
const SETTLED = 1e-3;

type Motion = keyof typeof perTap;

const held = new Map<string, { motion: Motion; direction: number; sinceMs: number }>();
/** What is left to move. Each frame takes a share of it. */
const owed = { zoom: 0, pan: 0 };
let lastMs: number | null = null;

function advance(timeMs: number): boolean {
  const stepMs = Math.min(LONGEST_STEP_MS, lastMs === null ? 16 : timeMs - lastMs);
  for (const { motion, direction, sinceMs } of held.values()) {
    if (timeMs - sinceMs > HOLD_DELAY_MS) owed[motion] += (direction * perSecondHeld[motion] * stepMs) / 1000;
  }
  const isLast = held.size === 0 && Math.abs(owed.zoom) + Math.abs(owed.pan) < SETTLED;
  const share = isLast ? 1 : 1 - Math.exp(-stepMs / EASING_MS);
  const { pointer, width } = useTimeline.getState();
  if (owed.zoom !== 0) zoomBy(Math.exp(owed.zoom * share), pointer === null ? 0.5 : pointer.x / width);
  if (owed.pan !== 0) panBy(owed.pan * share);
  owed.zoom *= 1 - share;
  owed.pan *= 1 - share;
  lastMs = isLast ? null : timeMs;
  return !isLast;
}

/** One smooth step. With a key's code, it goes on until `release`. */
export function glide(motion: Motion, direction: 1 | -1, keyCode?: string): void {
  if (keyCode !== undefined) {
    if (held.has(keyCode)) return;
    held.set(keyCode, { motion, direction, sinceMs: performance.now() });
  }
  owed[motion] += direction * perTap[motion];
  animate(advance);
}

/** Without a code, releases every key. */
export function release(keyCode?: string): void {
  if (keyCode === undefined) held.clear();
  else held.delete(keyCode);
}

/** Drops what is left of a glide, which would otherwise drag the view off wherever it is sent next. */
export function stopGliding(): void {
  owed.zoom = owed.pan = 0;
}
