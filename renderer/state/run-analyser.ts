import { wrap } from 'comlink';
import type { Analysis, Scope } from '../../trace/analysis/index.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { messageOf } from '../../trace/model/user-error.ts';
import type { Analyser } from './analysis.worker.ts';
import { PacedJob } from './pacing.ts';
import type { LoadedRun } from './runs.ts';
import { TraceSender } from './trace-mirror.ts';

/** The first analysis and charts are the dearest, and would fall just as everything else is warming up. */
const FIRST_REST_MS = 1000;
/** Each result redraws the charts, which holds up the live timeline for a frame or two. */
const SHORTEST_REST_MS = 500;
/** Several times what analysing a row costs, so that a growing trace leaves the cores to the workload. */
const REST_MS_PER_ROW = 0.003;

export interface RunAnalysis {
  whole: Analysis | null;
  /** Of the range. Null when there is none. */
  scoped: Analysis | null;
  /** `whole` covers the run to its end. */
  isFinal: boolean;
  error: string | null;
}

export const NO_ANALYSIS: RunAnalysis = { whole: null, scoped: null, isFinal: false, error: null };

function rowCount({ commands, spans, cacheEvents, allocations }: Trace): number {
  return commands.count + spans.count + cacheEvents.count + allocations.count;
}

/** Keeps one run's analysis up to date, in a worker of its own. */
export class RunAnalyser {
  result = NO_ANALYSIS;
  private readonly worker = new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' });
  private readonly remote = wrap<Analyser>(this.worker);
  private readonly sender = new TraceSender();
  private readonly job = new PacedJob(
    () => this.refresh(),
    () => SHORTEST_REST_MS + rowCount(this.run.trace) * REST_MS_PER_ROW,
    FIRST_REST_MS,
  );
  private readonly onChange: () => void;
  private run: LoadedRun;
  private range: Scope | null = null;
  private analysed: LoadedRun | null = null;

  constructor(run: LoadedRun, onChange: () => void) {
    this.run = run;
    this.onChange = onChange;
  }

  update(run: LoadedRun, range: Scope | null): void {
    const rangeChanged = range !== this.range;
    if (run === this.analysed && !rangeChanged) return;
    this.run = run;
    this.range = range;
    if (range === null) this.result = { ...this.result, scoped: null };
    if (run.done || rowCount(run.trace) > 0) {
      this.job.ask({ urgent: run.done || rangeChanged });
    }
  }

  dispose(): void {
    this.worker.terminate();
  }

  private async refresh(): Promise<void> {
    const { run, range } = this;
    try {
      const whole = run === this.analysed ? this.result.whole : await this.analyze(run.trace, null);
      const scoped = range && (await this.analyze(run.trace, range));
      this.result = { whole, scoped: this.range && scoped, isFinal: run.done, error: null };
    } catch (error) {
      this.result = { ...this.result, isFinal: run.done, error: messageOf(error) };
    }
    this.analysed = run;
    this.onChange();
  }

  private analyze(trace: Trace, scope: Scope | null): Promise<Analysis> {
    return this.remote.analyze(this.sender.pack(trace), scope);
  }
}
