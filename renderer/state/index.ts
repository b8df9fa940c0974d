export { useAnalysis } from './analysis.ts';
export { useLoading } from './loading.ts';
export { currentTrace, hasNoEvents, type LoadedRun, useRuns, useTrace } from './runs.ts';
export { isLive, onMenuCommand, request, useSession } from './session.ts';
export {
  type Highlight,
  reveal,
  revealScope,
  select,
  setFollow,
  setHighlight,
  setRange,
  useView,
} from './view.ts';
