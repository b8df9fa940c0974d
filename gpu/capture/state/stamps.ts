// Timestamps from empty passes, for work that takes none itself or has the program's own.
import type { Method } from '../patcher.ts';

export type StampIndex = 'beginningOfPassWriteIndex' | 'endOfPassWriteIndex';

/** The runtime's methods with which capture adds passes of its own. */
export interface PassNatives {
  beginComputePass: Method;
  end: Method;
}

export function oneStamp(
  writes: GPUComputePassTimestampWrites,
  index: StampIndex,
): GPUComputePassTimestampWrites {
  return { querySet: writes.querySet, [index]: writes[index] };
}

export function stampBetweenPasses(
  natives: PassNatives,
  encoder: { native: GPUCommandEncoder },
  writes: GPUComputePassTimestampWrites,
  index: StampIndex,
): void {
  natives.end.call(
    natives.beginComputePass.call(encoder.native, { timestampWrites: oneStamp(writes, index) }),
  );
}
