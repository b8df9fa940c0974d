import type { ReactElement } from 'react';
import { kernelPalette } from '../theme/palette.ts';

/** Three commands on their queues, and the barrier that the last waits behind. */
export function Logo(): ReactElement {
  return (
    <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden="true">
      <rect x="0" y="2" width="9" height="4" rx="1" fill={kernelPalette[0]} />
      <rect x="3" y="7" width="6" height="4" rx="1" fill={kernelPalette[2]} />
      <rect x="12.5" y="12" width="5.5" height="4" rx="1" fill={kernelPalette[1]} />
      <rect x="10" y="0.5" width="1.5" height="17" rx="0.75" fill="var(--text)" />
    </svg>
  );
}
