import { create } from 'zustand';
import type { Analysis } from '../../trace/analysis/index.ts';
import { NO_ANALYSIS, RunAnalyser } from './run-analyser.ts';
import { type LoadedRun, useRuns } from './runs.ts';
import { useView } from './view.ts';

interface AnalysisStore {
  /** Of the range if there is one, else of the whole run. Null until the first events are analysed. */
  analysis: Analysis | null;
  whole: Analysis | null;
  baseline: Analysis | null;
  /** `whole` and `baseline` cover their runs to the end. */
  isFinal: boolean;
  error: string | null;
}

export const useAnalysis = create<AnalysisStore>(() => ({
  analysis: null,
  whole: null,
  baseline: null,
  isFinal: false,
  error: null,
}));

const analysers = new Map<number, RunAnalyser>();

function publish(): void {
  const runs = useRuns.getState();
  const [current, baseline] = [runs.current, runs.baseline].map(
    (run) => (run && analysers.get(run.id)?.result) ?? NO_ANALYSIS,
  );
  const next: AnalysisStore = {
    analysis: current.scoped ?? current.whole,
    whole: current.whole,
    baseline: baseline.whole,
    isFinal: current.isFinal && (runs.baseline === null || baseline.isFinal),
    error: current.error ?? baseline.error,
  };
  const shown = useAnalysis.getState();
  const keys = Object.keys(next) as (keyof AnalysisStore)[];
  if (keys.some((key) => next[key] !== shown[key])) useAnalysis.setState(next);
}

function analyserOf(run: LoadedRun): RunAnalyser {
  const analyser = analysers.get(run.id) ?? new RunAnalyser(run, publish);
  analysers.set(run.id, analyser);
  return analyser;
}

function update(): void {
  const { current, baseline } = useRuns.getState();
  for (const [id, analyser] of analysers) {
    if (id === current?.id || id === baseline?.id) continue;
    analyser.dispose();
    analysers.delete(id);
  }
  if (current) analyserOf(current).update(current, useView.getState().range);
  if (baseline) analyserOf(baseline).update(baseline, null);
  publish();
}

useRuns.subscribe(update);
useView.subscribe(({ range }, before) => {
  if (range !== before.range) update();
});
