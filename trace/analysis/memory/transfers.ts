import { CommandKind } from '../../model/kinds.ts';
import { rowsOfKind } from '../math/rows.ts';
import { sumOf } from '../math/statistics.ts';
import type { Transfers, TransferTotals } from '../results/memory.ts';
import { Buckets } from '../view/buckets.ts';
import type { TraceView } from '../view/trace-view.ts';

export function transfersOf(view: TraceView): Transfers {
  const { kind, bytes, durationUs } = view.trace.commands;
  const [uploads, readbacks, copies] = [CommandKind.upload, CommandKind.readback, CommandKind.copy].map(
    (wanted) => rowsOfKind(view.transfers, kind, wanted),
  );
  const totalsOf = (rows: Int32Array): TransferTotals => ({
    count: rows.length,
    bytes: sumOf(rows, bytes),
    timeUs: sumOf(rows, durationUs),
  });
  const buckets = new Buckets(view.extent);
  const [uploadBytes, readbackBytes] = [uploads, readbacks].map((rows) => {
    const sums = new Float64Array(buckets.count);
    for (const row of rows) sums[buckets.indexOfCommand(view, row)] += bytes[row] || 0;
    return sums;
  });
  return {
    uploads: totalsOf(uploads),
    readbacks: totalsOf(readbacks),
    copies: totalsOf(copies),
    overTime: buckets.series((bucket) => ({
      uploadBytes: uploadBytes[bucket],
      readbackBytes: readbackBytes[bucket],
    })),
  };
}
