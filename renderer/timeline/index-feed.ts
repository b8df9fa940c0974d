import { wrap } from 'comlink';
import { showError } from '../components/toast.tsx';
import { type LoadedRun, useAnalysis, useRuns, useView } from '../state/index.ts';
import { useDrawing } from '../state/loading.ts';
import { PacedJob } from '../state/pacing.ts';
import { TraceSender } from '../state/trace-mirror.ts';
import type { Interval } from './index/axis.ts';
import type { RemoteIndexer } from './index/indexer.worker.ts';
import { Lane } from './index/lane.ts';
import type { Marks } from './index/marks.ts';
import type { AreaTotals } from './index/totals.ts';
import { useTimeline } from './store.ts';

/** An update that takes longer than this is sorting a large file, which goes faster in fewer, larger steps. */
const QUICK_UPDATE_MS = 30;

/** What the highlight is made from. It keeps its identity until the highlight changes. */
function markSource(): Marks | Uint8Array | null {
  const path = useTimeline.getState().showsCriticalPath ? useAnalysis.getState().whole?.criticalPath : null;
  return useView.getState().highlight ?? path?.isOnPath ?? null;
}

/** Keeps `useTimeline`'s index level with one run, through a worker. */
class IndexFeed {
  private readonly worker = new Worker(new URL('./index/indexer.worker.ts', import.meta.url), {
    type: 'module',
  });
  private readonly remote = wrap<RemoteIndexer>(this.worker);
  private readonly sender = new TraceSender();
  private readonly job = new PacedJob(
    () => this.refresh().catch(showError).finally(reportProgress),
    (costMs) => (costMs < QUICK_UPDATE_MS ? 0 : costMs),
  );
  private sentMarks: ReturnType<typeof markSource> = null;
  private asked = 0;
  private answered = 0;
  private readonly callbacks: { asked: number; callback: () => void }[] = [];

  get isBehind(): boolean {
    return this.answered < this.asked;
  }

  ask(urgent: boolean): void {
    this.asked++;
    this.job.ask({ urgent });
  }

  after(callback: () => void): void {
    if (this.isBehind) this.callbacks.push({ asked: this.asked, callback });
    else callback();
  }

  totals(area: Interval): Promise<AreaTotals | null> {
    return this.remote.totals(area);
  }

  dispose(): void {
    this.worker.terminate();
  }

  private async refresh(): Promise<void> {
    const { asked } = this;
    const run = useRuns.getState().current;
    if (feed !== this || run === null) return;
    const marks = markSource();
    if (marks !== this.sentMarks) {
      this.sentMarks = marks;
      void this.remote.setMarks(marks instanceof Uint8Array ? { by: 'path', isOnPath: marks } : marks);
    }
    const index = await this.remote
      .update(this.sender.pack(run.trace), useTimeline.getState().axisChoice)
      .finally(() => (this.answered = asked));
    if (feed !== this) return;
    const bands = index.bands.map((band) => ({ ...band, lanes: band.lanes.map((lane) => new Lane(lane)) }));
    useTimeline.setState({ index: { ...index, bands } });
    while (this.callbacks.length > 0 && this.callbacks[0].asked <= asked) this.callbacks.shift()!.callback();
  }
}

let feed: IndexFeed | null = null;
let fed: { run: LoadedRun | null; marks: unknown; axis: unknown } = { run: null, marks: null, axis: null };

function reportProgress(): void {
  // Cleared in the frame that draws the index, so that the page is not called ready a frame too soon.
  const report = (): void => useDrawing.setState(isIndexBehind(), true);
  if (isIndexBehind() || document.hidden) report();
  else requestAnimationFrame(report);
}

function update(): void {
  const before = fed;
  const { run, marks, axis } = (fed = {
    run: useRuns.getState().current,
    marks: markSource(),
    axis: useTimeline.getState().axisChoice,
  });
  if (run?.id !== before.run?.id) {
    feed?.dispose();
    feed = run && new IndexFeed();
  }
  const isAskedFor = marks !== before.marks || axis !== before.axis;
  if (run === null || (run === before.run && !isAskedFor)) return;
  feed?.ask(run.done || isAskedFor);
  if (run.done && run !== before.run) reportProgress();
}

function isIndexBehind(): boolean {
  return feed?.isBehind ?? false;
}

/** Calls back once the index holds everything that was asked of it so far. */
export function whenIndexed(callback: () => void): void {
  if (feed === null) callback();
  else feed.after(callback);
}

export async function totalsOfArea(area: Interval): Promise<AreaTotals | null> {
  return feed?.totals(area) ?? null;
}

for (const store of [useRuns, useView, useAnalysis, useTimeline]) store.subscribe(update);
update();
