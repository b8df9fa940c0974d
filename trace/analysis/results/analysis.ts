import type { TraceInfo } from '../../model/notes.ts';
import type { CacheStats } from './caches.ts';
import type { Scope } from './common.ts';
import type { Finding } from './findings.ts';
import type { Barriers, CriticalPath, Dependencies } from './graph.ts';
import type { Kernels } from './kernels.ts';
import type { Memory, Transfers } from './memory.ts';
import type { GpuTime, Idle, Steps, TimeBreakdown } from './time.ts';

export interface Analysis {
  info: TraceInfo;
  /** Null for the whole trace. */
  scope: Scope | null;
  commandCount: number;
  kernels: Kernels;
  gpu: GpuTime;
  time: TimeBreakdown | null;
  idle: Idle | null;
  /** Always of the whole trace, whatever the scope. */
  steps: Steps | null;
  dependencies: Dependencies;
  criticalPath: CriticalPath | null;
  barriers: Barriers;
  caches: CacheStats[];
  memory: Memory;
  transfers: Transfers;
  /** Most important first. */
  findings: Finding[];
}
