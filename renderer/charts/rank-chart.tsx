import type { ReactElement } from 'react';
import { Bar, BarChart, type BarShapeProps, XAxis, YAxis } from 'recharts';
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
const VALUE_PX = 104;
const CHARACTER_PX = 6.3;

function fitted(label: string, widthPx: number): string {
  const room = Math.floor(widthPx / CHARACTER_PX);
  return label.length <= room ? label : `${label.slice(0, room - 1)}…`;
}

/** Labelled bars, as many of `ranks` as fit. */
export function RankChart({
  title,
  ranks,
  width,
  height,
}: { title: string; ranks: Rank[] } & ChartSize): ReactElement {
  const shown = ranks.slice(0, Math.max(1, Math.floor((height - 4) / ROW_PX)));
  const longest = Math.max(...shown.map(({ label }) => label.length));
  const labelPx = Math.min((width - VALUE_PX) * 0.62, longest * CHARACTER_PX + 1);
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
      margin={{ top: 0, right: VALUE_PX + 8, bottom: 0, left: labelPx + 20 }}
    >
      <XAxis type="number" domain={[0, 'dataMax']} hide />
      <YAxis type="category" dataKey="name" hide />
      <Bar dataKey="value" barSize={11} shape={row} isAnimationActive={false} />
    </BarChart>
  );
}
