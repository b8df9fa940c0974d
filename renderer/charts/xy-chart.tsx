import { type ReactElement, useMemo, useState } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  type MouseHandlerDataParam,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { Swatch } from '../components/kernel-name.tsx';
import type { LegendEntry } from '../components/save-image.ts';
import { type Unit, units } from '../components/table-model.ts';
import type { ChartSize } from './chart-card.tsx';
import { ticksCovering } from './ticks.ts';

export interface Plot extends LegendEntry {
  key: string;
  shape: NonNullable<LegendEntry['shape']>;
  /** Reads a second axis, from 0 to 100%. */
  isRate?: boolean;
}

export type Point = { x: number } & Record<string, number | null>;

export interface XAxisSpec {
  ticks: (widthPx: number) => number[];
  format: (x: number) => string;
  /** The heading of a point's tooltip. */
  describe: (index: number) => string;
  isLogarithmic?: boolean;
}

/** A labelled vertical line. Its label is at the top and on the right, if there is room. */
interface Marker {
  x: number;
  label: string;
  hasLowLabel?: boolean;
  prefersLeft?: boolean;
}

export interface XyChartProps {
  title: string;
  points: Point[];
  plots: Plot[];
  unit: Unit;
  x: XAxisSpec;
  /** Each value holds until the next point, and the last point only ends the one before. */
  isStepped?: boolean;
  markers?: Marker[];
  /** A click gives one point twice; a drag gives its ends, in order. */
  onPick?: (first: number, last: number) => void;
}

const CHARACTER_PX = 6.2;
const fillOpacities = { line: 0, dashed: 0, area: 0.14, stack: 0.75 };
const axisLook = { tickLine: false, axisLine: false, interval: 0 } as const;
const margin = { top: 8, right: 20, bottom: 0, left: 0 };

function highestOf(points: Point[], plots: Plot[]): number {
  const heightAt = (point: Point, shown: Plot[]): number[] => shown.map(({ key }) => point[key] ?? 0);
  const stacked = plots.filter((plot) => plot.shape === 'stack');
  const left = plots.filter((plot) => !plot.isRate);
  return Math.max(
    ...points.map((point) =>
      Math.max(
        ...heightAt(point, left),
        heightAt(point, stacked).reduce((a, b) => a + b, 0),
      ),
    ),
  );
}

/** Both ends of each step, so that the point nearest to the mouse always belongs to the step under it. */
function stepEnds(points: Point[]): Point[] {
  return points
    .slice(0, -1)
    .flatMap((point, index) => [
      point,
      { ...point, x: points[index + 1].x - (points[index + 1].x - point.x) * 1e-6 },
    ]);
}

function indexAt({ activeTooltipIndex }: MouseHandlerDataParam): number | null {
  return activeTooltipIndex === null || activeTooltipIndex === undefined ? null : Number(activeTooltipIndex);
}

function PointTooltip({ chart, index }: { chart: XyChartProps; index: number }): ReactElement | null {
  const point = chart.points[index];
  if (point === undefined) return null;
  return (
    <div className="tooltip" role="status">
      <strong>{chart.x.describe(index)}</strong>
      {chart.plots.map(({ key, label, colour, isRate }) => (
        <div key={key} className="named">
          <Swatch colour={colour} />
          <span className="muted spacer">{label}</span>
          {units[isRate ? 'fraction' : chart.unit].format(point[key] ?? null)}
        </div>
      ))}
    </div>
  );
}

/** Lines and areas over a numeric axis. Each plot is one path, however many points it has. */
export function XyChart(props: XyChartProps & ChartSize): ReactElement {
  const { title, points, plots, unit, x, isStepped, markers = [], onPick, width, height } = props;
  const [drag, setDrag] = useState<[from: number, to: number] | null>(null);
  const yTicks = ticksCovering(
    highestOf(points, plots),
    Math.max(2, Math.min(6, Math.floor(height / 28))),
    unit,
  );
  const yLabelPx = 18 + CHARACTER_PX * Math.max(...yTicks.map((tick) => units[unit].format(tick).length));
  const [low, high] = [points[0].x, points[points.length - 1].x];
  // A dashed line on top still shows a solid one with the same values.
  const dashesLast = plots.toSorted((a, b) => Number(a.shape === 'dashed') - Number(b.shape === 'dashed'));
  const drawn = useMemo(() => (isStepped ? stepEnds(points) : points), [points, isStepped]);
  const pointOf = (drawnIndex: number): number => (isStepped ? drawnIndex >> 1 : drawnIndex);
  const scaled = x.isLogarithmic ? Math.log : Number;
  const sideOf = ({ x, label, prefersLeft }: Marker): 'Left' | 'Right' => {
    const plotPx = width - yLabelPx - margin.right;
    const leftPx = (plotPx * (scaled(x) - scaled(low))) / (scaled(high) - scaled(low));
    const labelPx = 10 + CHARACTER_PX * label.length;
    // Recharts names the edge of the label that touches the line.
    return (prefersLeft ? leftPx > labelPx : plotPx - leftPx < labelPx) ? 'Right' : 'Left';
  };
  const hasRate = plots.some((plot) => plot.isRate);

  return (
    <ComposedChart
      className={onPick ? 'pickable' : undefined}
      aria-label={title}
      data={drawn}
      width={width}
      height={height}
      margin={hasRate ? { ...margin, right: 0 } : margin}
      onMouseDown={(state) => {
        const index = indexAt(state);
        if (onPick && index !== null) setDrag([index, index]);
      }}
      onMouseMove={(state) => drag && setDrag([drag[0], indexAt(state) ?? drag[1]])}
      onMouseLeave={() => setDrag(null)}
      onMouseUp={(state) => {
        const to = indexAt(state) ?? drag?.[1] ?? 0;
        if (drag) onPick?.(pointOf(Math.min(drag[0], to)), pointOf(Math.max(drag[0], to)));
        setDrag(null);
      }}
    >
      <CartesianGrid vertical={false} horizontalValues={yTicks} stroke="var(--grid)" />
      <XAxis
        {...axisLook}
        dataKey="x"
        type="number"
        scale={x.isLogarithmic ? 'log' : 'linear'}
        domain={[low, high]}
        ticks={x.ticks(width - yLabelPx)}
        tickFormatter={x.format}
        height={24}
      />
      <YAxis
        {...axisLook}
        domain={[0, yTicks.at(-1)!]}
        ticks={yTicks}
        tickFormatter={(y) => units[unit].format(y)}
        width={yLabelPx}
      />
      {hasRate && (
        <YAxis
          {...axisLook}
          yAxisId="rate"
          orientation="right"
          domain={[0, 1]}
          ticks={ticksCovering(1, 2, 'fraction')}
          tickFormatter={(rate) => units.fraction.format(rate)}
          width={46}
        />
      )}
      {dashesLast.map(({ key, colour, shape, isRate }) => (
        <Area
          key={key}
          dataKey={key}
          yAxisId={isRate ? 'rate' : undefined}
          stackId={shape === 'stack' ? 'stack' : undefined}
          stroke={shape === 'stack' ? 'none' : colour}
          strokeWidth={isRate ? 1 : 1.6}
          strokeDasharray={shape === 'dashed' ? '4 3' : undefined}
          fill={colour}
          fillOpacity={fillOpacities[shape]}
          connectNulls={!isStepped}
          activeDot={false}
          isAnimationActive={false}
        />
      ))}
      {markers.map((marker, index) => (
        <ReferenceLine
          key={marker.label}
          x={marker.x}
          stroke="var(--text-muted)"
          strokeDasharray="2 2"
          label={{
            value: marker.label,
            position: `inside${marker.hasLowLabel ? 'Bottom' : 'Top'}${sideOf(marker)}`,
            dy: 14 * index,
          }}
        />
      ))}
      {drag && (
        <ReferenceArea x1={drawn[drag[0]]?.x} x2={drawn[drag[1]]?.x} fill="var(--range)" fillOpacity={1} />
      )}
      <Tooltip
        isAnimationActive={false}
        filterNull={false}
        cursor={{ stroke: 'var(--border-strong)' }}
        content={({ active, activeIndex }) =>
          active ? <PointTooltip chart={props} index={pointOf(Number(activeIndex))} /> : null
        }
      />
    </ComposedChart>
  );
}
