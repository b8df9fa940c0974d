import type { Analysis } from '../../trace/analysis/index.ts';
import { isComplete, type Trace } from '../../trace/model/trace.ts';

/** What only the app can use: chart series, and arrays with a value for each command or step. */
const APP_ONLY = new Set([
  'overTime',
  'isOnPath',
  'slackUs',
  'commandBounds',
  'timeBoundsUs',
  'nameId',
  'histogram',
  'histogramBoundsUs',
  'isLogHistogram',
]);

function withoutAppFields<T extends object>(part: T | null): object | null {
  return part && Object.fromEntries(Object.entries(part).filter(([key]) => !APP_ONLY.has(key)));
}

/** Scripts rely on these keys: add freely, and rename none. Times are microseconds, and unknown is null. */
export function reportJson(trace: Trace, analysis: Analysis): object {
  const { format, ...info } = trace.info;
  return {
    format,
    complete: isComplete(trace),
    source: info,
    scope: analysis.scope,
    commands: analysis.commandCount,
    kernels: { ...analysis.kernels, byName: analysis.kernels.byName.map(withoutAppFields) },
    gpu: analysis.gpu,
    time: analysis.time,
    idle: analysis.idle,
    steps: withoutAppFields(analysis.steps),
    dependencies: analysis.dependencies,
    criticalPath: withoutAppFields(analysis.criticalPath),
    barriers: withoutAppFields(analysis.barriers),
    caches: analysis.caches.map(withoutAppFields),
    memory: withoutAppFields(analysis.memory),
    transfers: withoutAppFields(analysis.transfers),
    findings: analysis.findings,
    problems: trace.problems,
    errors: trace.errors,
    lacks: trace.lacks,
    exit: trace.end,
  };
}
