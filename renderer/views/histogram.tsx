import type { ReactElement } from 'react';
import type { KernelStats } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatCount, formatDuration } from '../../trace/format/units.ts';
import { showKernel } from '../actions/kernels.ts';
import { linearAxis, logarithmicAxis, XyCard } from '../charts/xy-card.tsx';
import { kernelColour } from '../theme/palette.ts';
import { NoDataCard } from './no-data.tsx';

export function Histogram({ kernel }: { kernel: KernelStats }): ReactElement {
  const { name, histogram, minUs, maxUs, medianUs, p95Us, slowestCommand, timedCount } = kernel;
  if (minUs === null || maxUs === null || slowestCommand === null) {
    return <NoDataCard title="Durations" area="chart" topic="times" />;
  }
  // Runs that all took the same time get one bin of some width.
  const bounds = maxUs > minUs ? kernel.histogramBoundsUs : [minUs, minUs * 1.1 || 1];
  const points = bounds.map((x, bin) => ({ x, runs: histogram[Math.min(bin, histogram.length - 1)] }));
  const describe = (bin: number): string =>
    `${formatDuration(bounds[bin])} to ${formatDuration(bounds[bin + 1])}`;
  return (
    <XyCard
      title="Durations"
      area="chart"
      basis="measured"
      note={kernel.isLogHistogram ? 'log scale' : undefined}
      actions={
        <button
          type="button"
          className="button quiet link"
          onClick={() => showKernel(kernel, slowestCommand)}
        >
          Slowest
        </button>
      }
      points={points}
      plots={[
        {
          key: 'runs',
          label: shortName(name),
          value: `${formatCount(timedCount)} timed, ${formatDuration(minUs)} to ${formatDuration(maxUs)}`,
          colour: kernelColour(name),
          shape: 'stack',
        },
      ]}
      unit="count"
      isStepped
      x={(kernel.isLogHistogram ? logarithmicAxis : linearAxis)(minUs, points.at(-1)!.x, 'us', describe)}
      markers={
        timedCount > 1
          ? [
              { x: medianUs!, label: 'median', prefersLeft: true },
              { x: p95Us!, label: 'p95' },
            ]
          : []
      }
    />
  );
}
