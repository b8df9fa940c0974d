import type { Series } from '../results/common.ts';
import type { TraceView } from './trace-view.ts';

const MOST_BUCKETS = 120;

interface Extent {
  axis: Series<unknown>['axis'];
  start: number;
  end: number;
}

/** Cuts an axis into the equal parts of a chart. */
export class Buckets {
  readonly count: number;
  private readonly extent: Extent;
  private readonly width: number;
  private readonly start: number;
  private readonly isTimed: boolean;

  constructor(extent: Extent) {
    const length = Math.max(0, extent.end - extent.start);
    this.extent = extent;
    this.start = extent.start;
    this.isTimed = extent.axis === 'time';
    this.width = (this.isTimed ? length / MOST_BUCKETS : Math.ceil(length / MOST_BUCKETS)) || 1;
    this.count = Math.max(1, Math.min(MOST_BUCKETS, Math.ceil(length / this.width)));
  }

  /** An unknown position falls in the first bucket. */
  indexOf(position: number): number {
    const index = (position - this.start) / this.width;
    return index > 0 ? Math.min(this.count - 1, index) | 0 : 0;
  }

  indexOfCommand({ atUs }: TraceView, row: number): number {
    return this.indexOf(this.isTimed ? atUs[row] : row);
  }

  series<Values>(valuesAt: (index: number) => Values): Series<Values> {
    const { axis, start, end } = this.extent;
    const points = Array.from({ length: this.count }, (_, index) => ({
      start: start + index * this.width,
      end: Math.min(end, start + (index + 1) * this.width),
      ...valuesAt(index),
    }));
    return { axis, points };
  }
}
