import type { Trace } from '../model/trace.ts';
import type { Analysis } from './results/analysis.ts';
import type { Scope } from './results/common.ts';

export function analyze(trace: Trace, scope: Scope | null = null): Analysis {
  const overTime = { axis: 'order' as const, points: [] };
  const none = { count: 0, bytes: null, timeUs: null };
  const counts = { issued: null, needed: null, minimum: null, runtime: null };
  return {
    info: trace.info,
    scope,
    commandCount: trace.commands.count,
    kernels: { count: 0, timeUs: null, byName: [] },
    gpu: { busyUs: null, idleUs: null, spanUs: null },
    time: null,
    idle: null,
    steps: null,
    dependencies: { known: 'unknown', edges: null, depth: null, width: null, byReason: [], avoidable: [] },
    criticalPath: null,
    barriers: { ...counts, source: 'unknown', withoutAvoidable: null, avoidable: null, overTime, causes: [] },
    caches: [],
    memory: {
      peakBytes: null,
      liveBytesAtEnd: null,
      peakAllocation: null,
      allocations: null,
      overTime,
      byLabel: [],
    },
    transfers: { uploads: none, readbacks: none, copies: none, overTime },
    findings: [],
  };
}
