import type { ReactElement } from 'react';
import { createPortal } from 'react-dom';
import { shortName } from '../../trace/format/short-name.ts';
import { Swatch } from '../components/kernel-name.tsx';
import { currentTrace } from '../state/index.ts';
import { canvasTheme } from '../theme/canvas-theme.ts';
import { describe } from './describe.ts';
import { eventColour } from './event-colour.ts';
import { useTimeline } from './store.ts';

const OFFSET_PX = 14;

export function HoverCard({ canvas }: { canvas: HTMLCanvasElement }): ReactElement | null {
  const pointer = useTimeline((state) => (state.pointer?.hit ? state.pointer : null));
  if (!pointer?.hit) return null;
  const { hit, x, y } = pointer;
  const trace = currentTrace();
  const { name, facts } = describe(trace, hit);
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const away = (isPastMiddle: boolean): string =>
    isPastMiddle ? `calc(-100% - ${OFFSET_PX}px)` : `${OFFSET_PX}px`;
  const style = {
    left: left + x,
    top: top + y,
    translate: `${away(x > width * 0.7)} ${away(y > height * 0.8)}`,
  };
  return createPortal(
    <div className="tooltip hover-card" role="tooltip" style={style}>
      <Swatch colour={eventColour(trace, hit.band.kind, hit.lane.row[hit.place], canvasTheme())} />{' '}
      <strong>{shortName(name)}</strong>
      <div className="muted">{facts.join(' · ')}</div>
    </div>,
    canvas.closest('main') ?? document.body,
  );
}
