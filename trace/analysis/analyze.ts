import type { Trace } from '../model/trace.ts';
import { cachesOf } from './caches/caches.ts';
import { drainsOf } from './findings/drains.ts';
import { findingsOf } from './findings/findings.ts';
import { workTimesOf } from './findings/work-times.ts';
import { barriersOf } from './graph/barriers.ts';
import { graphOf } from './graph/command-graph.ts';
import { criticalPathOf } from './graph/critical-path.ts';
import { dependenciesOf } from './graph/dependencies.ts';
import { orderingOf } from './graph/ordering.ts';
import { kernelsOf } from './kernels.ts';
import { memoryOf } from './memory/memory.ts';
import { transfersOf } from './memory/transfers.ts';
import type { Analysis } from './results/analysis.ts';
import type { Scope } from './results/common.ts';
import { activityOf, breakdownOf, gpuTimeOf } from './time/activity.ts';
import { idleOf } from './time/idle.ts';
import { findSteps } from './time/steps.ts';
import { hostWaits } from './view/host-waits.ts';
import { includesTime, viewOf } from './view/trace-view.ts';

/** Everything that the views and the report show, of a whole trace or of a part. It changes nothing in the trace. */
export function analyze(trace: Trace, scope: Scope | null = null): Analysis {
  const view = viewOf(trace, scope);
  const activity = activityOf(view);
  const idle = idleOf(view, activity);
  const steps = findSteps(trace, view);
  const waits = hostWaits(trace, (endUs) => includesTime(view, endUs));
  const graph = graphOf(view);
  const ordering = orderingOf(graph, graph.from);
  const caches = cachesOf(view);
  const memory = memoryOf(view);
  const analysis = {
    info: trace.info,
    scope,
    commandCount: view.commands.length,
    kernels: kernelsOf(view),
    gpu: gpuTimeOf(activity),
    time: breakdownOf(view, activity),
    idle: idle?.summary ?? null,
    steps,
    dependencies: dependenciesOf(graph, ordering),
    criticalPath: criticalPathOf(graph, waits),
    barriers: barriersOf(graph, ordering),
    caches: caches.map(({ stats }) => stats),
    memory: memory.summary,
    transfers: transfersOf(view),
  };
  const drains = drainsOf(view, waits);
  const workUs = workTimesOf(view);
  return {
    ...analysis,
    findings: findingsOf({ trace, view, analysis, graph, activity, idle, drains, workUs, caches, memory }),
  };
}
