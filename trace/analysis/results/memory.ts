import type { Series } from './common.ts';

export interface Memory {
  peakBytes: number | null;
  liveBytesAtEnd: number | null;
  /** The row of `trace.allocations` that reached the peak. */
  peakAllocation: number | null;
  allocations: number | null;
  /** `liveBytes` at the end of each bucket, `peakBytes` within it. */
  overTime: Series<{ liveBytes: number; peakBytes: number }>;
  /** The 200 largest by peak. Unlabelled resources are grouped by the line that made them. */
  byLabel: MemoryGroup[];
}

export interface MemoryGroup {
  label: string;
  source: string | null;
  allocations: number;
  allocatedBytes: number;
  peakBytes: number;
  liveBytesAtEnd: number;
  firstAllocation: number;
}

export interface TransferTotals {
  count: number;
  bytes: number | null;
  timeUs: number | null;
}

export interface Transfers {
  uploads: TransferTotals;
  readbacks: TransferTotals;
  copies: TransferTotals;
  overTime: Series<{ uploadBytes: number; readbackBytes: number }>;
}
