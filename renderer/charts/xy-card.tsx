import type { ReactElement } from 'react';
import type { CardProps } from '../components/card.tsx';
import { type Unit, units } from '../components/table-model.ts';
import { ChartCard } from './chart-card.tsx';
import { XyChart } from './lazy-charts.ts';
import { logarithmicTicks, ticksWithin } from './ticks.ts';
import type { XAxisSpec, XyChartProps } from './xy-chart.tsx';

const TICK_SPACING_PX = 52;
const LOG_TICK_SPACING_PX = 46;

export type XyCardProps = XyChartProps & Omit<CardProps, 'children'>;

export function XyCard(props: XyCardProps): ReactElement {
  const { title, basis, note, area, actions, plots, points } = props;
  return (
    <ChartCard {...{ title, basis, note, area, actions }} legend={plots}>
      {(size) => points.length > 0 && <XyChart {...props} {...size} />}
    </ChartCard>
  );
}

/** A linear axis. One that starts far from zero counts from its start, since rounding would make its labels alike. */
export function linearAxis(
  low: number,
  high: number,
  unit: Unit,
  describe: XAxisSpec['describe'],
): XAxisSpec {
  const origin = unit === 'us' && Math.abs(low) > 20 * (high - low) ? low : 0;
  const { format } = units[unit];
  return {
    ticks: (widthPx) =>
      ticksWithin(low - origin, high - origin, widthPx / TICK_SPACING_PX, unit).map((x) => x + origin),
    format: (x) => (origin === 0 || x === origin ? format(x) : `+${format(x - origin)}`),
    describe,
  };
}

export function logarithmicAxis(
  low: number,
  high: number,
  unit: Unit,
  describe: XAxisSpec['describe'],
): XAxisSpec {
  const ticks = (widthPx: number): number[] => logarithmicTicks(low, high, widthPx / LOG_TICK_SPACING_PX);
  return { ticks, format: units[unit].format, describe, isLogarithmic: true };
}
