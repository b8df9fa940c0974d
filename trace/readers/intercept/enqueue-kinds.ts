import { CommandKind, type KindOf } from '../../model/kinds.ts';

const kindsByCall: [RegExp, KindOf<typeof CommandKind>][] = [
  [/^clEnqueue(?:NDRangeKernel|Task|NativeKernel)/, CommandKind.kernel],
  [/^clEnqueue(?:Barrier|Marker|WaitForEvents)/, CommandKind.marker],
  [/^clEnqueue(?:Write|Unmap|SVMUnmap)/, CommandKind.upload],
  [/^clEnqueue(?:Read|Map|SVMMap)/, CommandKind.readback],
  [/^clEnqueue(?:Fill|MemFill|Memset|SVMMemFill)/, CommandKind.clear],
  [/^clEnqueue(?:Copy|Memcpy|SVMMemcpy|(?:SVM)?Migrate)/, CommandKind.copy],
];

export function kindOfEnqueue(call: string): KindOf<typeof CommandKind> {
  return kindsByCall.find(([pattern]) => pattern.test(call))?.[1] ?? CommandKind.other;
}

/** `clEnqueueWaitForEvents` is OpenCL 1.1's barrier with a wait list. */
export function isBarrierCall(call: string): boolean {
  return /^clEnqueue(?:Barrier|WaitForEvents)/.test(call);
}
