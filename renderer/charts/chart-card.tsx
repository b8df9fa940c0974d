import { ImageDown } from 'lucide-react';
import {
  type ReactElement,
  type ReactNode,
  type RefObject,
  startTransition,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { BasisLabel } from '../components/basis.tsx';
import { Card, type CardProps } from '../components/card.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { Swatch } from '../components/kernel-name.tsx';
import { type LegendEntry, saveImage } from '../components/save-image.ts';
import { redrawInTurn } from './redraw-queue.ts';
import './charts.css';

export interface ChartSize {
  width: number;
  height: number;
}

interface Props extends Omit<CardProps, 'children'> {
  legend?: LegendEntry[];
  children: (size: ChartSize) => ReactNode;
}

export function Legend({ entries }: { entries: LegendEntry[] }): ReactElement {
  return (
    <ul className="legend">
      {entries.map(({ label, colour, value, shape, isModelled }) => (
        <li key={label} className="named" title={isModelled ? `${label}, modelled` : label}>
          {shape === 'line' || shape === 'dashed' ? (
            <span className={`line-swatch ${shape}`} style={{ color: colour }} />
          ) : (
            <Swatch colour={colour} />
          )}
          <span className={isModelled ? 'muted truncate modelled' : 'muted truncate'}>{label}</span> {value}
        </li>
      ))}
    </ul>
  );
}

interface SaveProps extends Pick<CardProps, 'title' | 'note' | 'basis'> {
  legend: LegendEntry[];
  /** The element that holds the chart. */
  frame: RefObject<HTMLElement | null>;
}

export function SaveImageButton({ title, note, basis, legend, frame }: SaveProps): ReactElement {
  const save = (): void => {
    const svg = frame.current?.querySelector('svg');
    if (svg) saveImage(svg, [title, note, basis].filter(Boolean).join(' · '), legend);
  };
  return <IconButton icon={ImageDown} label={`Save ${title} as an image`} onClick={save} />;
}

/** Draws its chart only once the card is painted and while it is on screen, which keeps tabs and live runs quick. */
export function ChartCard({ legend = [], actions, children, ...card }: Props): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<ChartSize | null>(null);
  useEffect(() => {
    const element = frame.current!;
    const sizes = new ResizeObserver(() =>
      setSize({ width: element.clientWidth, height: element.clientHeight }),
    );
    const visibility = new IntersectionObserver((entries) => {
      if (entries.at(-1)?.isIntersecting) return sizes.observe(element);
      sizes.disconnect();
      setSize(null);
    });
    // The whole card, so that there is a picture to save whenever its button is in sight.
    visibility.observe(element.parentElement!);
    return () => [sizes, visibility].forEach((observer) => observer.disconnect());
  }, []);

  // A first drawing takes its turn too: it is the dearest, and a view has several at once.
  const [drawn, setDrawn] = useState<{ draw: Props['children'] } | null>(null);
  if (size === null && drawn !== null) setDrawn(null);
  useEffect(() => {
    if (size === null || drawn?.draw === children) return;
    redrawInTurn(frame, () => startTransition(() => setDrawn({ draw: children })));
  }, [size, drawn, children]);
  const chart = useMemo(() => size && drawn?.draw(size), [drawn, size]);

  const tools = (
    <>
      {legend.some((entry) => entry.isModelled) && (
        <>
          <span className="basis">and</span>
          <BasisLabel basis="modelled" />
        </>
      )}
      {actions}
      <SaveImageButton {...card} legend={legend} frame={frame} />
    </>
  );
  return (
    <Card {...card} actions={tools}>
      {legend.length > 0 && <Legend entries={legend} />}
      <div className="chart-frame" ref={frame}>
        {chart}
      </div>
    </Card>
  );
}
