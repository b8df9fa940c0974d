import { ImageDown, Maximize2, Route, ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from '../components/icon-button.tsx';
import { useAnalysis, useRuns } from '../state/index.ts';
import { glide } from './input/glide.ts';
import { toggleCriticalPath } from './navigation.ts';
import { RangeTotals } from './range-totals.tsx';
import { saveTimeline } from './save-timeline.ts';
import { SearchBox } from './search-box.tsx';
import { useTimeline } from './store.ts';
import { TrackControls } from './track-controls.tsx';
import { setView } from './viewport.ts';

/** Says so when the axis is not the device's clock, or leaves commands out. */
function AxisNote(): ReactElement | null {
  const kind = useTimeline(({ index }) => index?.axis.kind);
  const best = useTimeline(({ index }) => index?.axes[0]);
  const isByPass = useRuns(({ current }) => current?.trace.info.timing === 'pass');
  const lack = useRuns(({ current }) => current?.trace.lacks.find(({ topic }) => topic === 'times')?.message);
  const notes = {
    time: isByPass && kind === 'time' ? 'Timed by pass: queue order shows each command' : null,
    summed: kind === 'time' ? 'Commands have no start times' : 'No start times: commands are in queue order',
    order:
      kind === 'time' ? 'Host only: commands have no times' : 'No device times: commands are in queue order',
  };
  const note = best && notes[best];
  return note ? (
    <span className="muted truncate" title={lack}>
      {note}
    </span>
  ) : null;
}

export function TimelineBar(): ReactElement {
  const hasPath = useAnalysis(({ whole }) => (whole?.criticalPath?.count ?? 0) > 0);
  const showsPath = useTimeline(({ showsCriticalPath }) => showsCriticalPath);
  return (
    <div className="view-bar">
      <SearchBox />
      <RangeTotals />
      <AxisNote />
      <span className="spacer" />
      <button
        type="button"
        className="button quiet"
        aria-pressed={showsPath && hasPath}
        disabled={!hasPath}
        title={
          hasPath ? 'Highlight the critical path (C)' : 'A critical path needs commands with dependencies'
        }
        onClick={toggleCriticalPath}
      >
        <Route /> Critical path
      </button>
      <TrackControls />
      <IconButton icon={ZoomOut} label="Zoom out (S)" onClick={() => glide('zoom', 1)} />
      <IconButton icon={ZoomIn} label="Zoom in (W)" onClick={() => glide('zoom', -1)} />
      <IconButton icon={Maximize2} label="Show everything (0)" onClick={() => setView(null)} />
      <IconButton icon={ImageDown} label="Save the timeline as an image" onClick={saveTimeline} />
    </div>
  );
}
