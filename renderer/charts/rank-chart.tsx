import type { ReactElement } from 'react';
import { Bar, BarChart, type BarShapeProps, XAxis, YAxis } from 'recharts';
import { canvasTheme } from '../theme/canvas-theme.ts';
import type { ChartSize } from './chart-card.tsx';

export interface Rank {
  /** In full. `label` is what there is room for. */
  name: string;
  label: string;
  value: number;
  valueText: string;
  colour: string;
  onPick: () => void;
}

const ROW_PX = 21;
const ruler = new OffscreenCanvas(1, 1).getContext('2d')!;

function widthOf(text: string): number {
  ruler.font = `11px ${canvasTheme().font}`;
  return ruler.measureText(text).width;
}

/** Cut in the middle, since kernel names mostly differ at their ends. */
function fitted(label: string, widthPx: number): string {
  let shown = label;
  for (let half = label.length >> 1; half > 0 && widthOf(shown) > widthPx; half--) {
    shown = `${label.slice(0, half)}…${label.slice(-half)}`;
  }
  return shown;
}

/** Labelled bars, as many of `ranks` as fit. */
export function RankChart({
  title,
  ranks,
  width,
  height,
}: { title: string; ranks: Rank[] } & ChartSize): ReactElement {
  const shown = ranks.slice(0, Math.max(1, Math.floor((height - 4) / ROW_PX)));
  const valuePx = 20 + Math.max(...shown.map(({ valueText }) => widthOf(valueText)));
  const labelPx = Math.min((width - valuePx) * 0.72, Math.max(...shown.map(({ label }) => widthOf(label))));
  const row = ({ x, y, width: barPx, height: thickness, index }: BarShapeProps): ReactElement => {
    const rank = shown[index] as Rank | undefined;
    const middle = y + thickness / 2;
    if (rank === undefined) return <g />;
    return (
      <g className="rank" onClick={rank.onPick}>
        <title>{rank.name}</title>
        <rect x={0} y={middle - ROW_PX / 2} width={width} height={ROW_PX} />
        <text x={12} y={middle} className="rank-label">
          {fitted(rank.label, labelPx)}
        </text>
        <rect x={x} y={y} width={Math.max(2, barPx)} height={thickness} rx={2} fill={rank.colour} />
        <text x={width - 12} y={middle} textAnchor="end">
          {rank.valueText}
        </text>
      </g>
    );
  };
  return (
    <BarChart
      role="img"
      aria-label={`${title}: ${shown.map(({ label, valueText }) => `${label} ${valueText}`).join(', ')}`}
      accessibilityLayer={false}
      layout="vertical"
      data={shown}
      width={width}
      height={shown.length * ROW_PX}
      margin={{ top: 0, right: valuePx + 6, bottom: 0, left: labelPx + 20 }}
    >
      <XAxis type="number" domain={[0, 'dataMax']} hide />
      <YAxis type="category" dataKey="name" hide />
      <Bar dataKey="value" barSize={11} shape={row} isAnimationActive={false} />
    </BarChart>
  );
}
