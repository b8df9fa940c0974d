import { ChevronDown, ChevronRight, Pin } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { IconButton } from '../components/icon-button.tsx';
import { currentLayout, RULER_PX, screenTop, type TrackBox, visibleTracks } from './layout.ts';
import { setCollapsed, setPinned, useTimeline } from './store.ts';
import { trackName } from './tracks.ts';

const TWO_LINES_PX = 32;

type HeaderProps = Omit<TrackBox, 'key' | 'bands' | 'lanes'> & {
  trackKey: string;
  /** How much of the track has scrolled out at the top. */
  hiddenPx: number;
};

const TrackHeader = memo(function TrackHeader(track: HeaderProps): ReactElement {
  const { trackKey, title, subtitle, top, height, hiddenPx, isCollapsed, isPinned } = track;
  const name = trackName(track);
  const paddingTop = Math.max(0, Math.min(hiddenPx, height - TWO_LINES_PX));
  return (
    <li className={track.isFixed ? 'track-header fixed' : 'track-header'} style={{ top, height, paddingTop }}>
      {track.canCollapse && (
        <IconButton
          icon={isCollapsed ? ChevronRight : ChevronDown}
          label={`${isCollapsed ? 'Expand' : 'Collapse'} ${name}`}
          aria-expanded={!isCollapsed}
          onClick={() => setCollapsed(trackKey, !isCollapsed)}
        />
      )}
      <span className={height < TWO_LINES_PX ? 'track-name truncate' : 'track-name two-lines'} title={name}>
        <span className="truncate">{title}</span> <span className="muted truncate">{subtitle}</span>
      </span>
      <IconButton
        icon={Pin}
        label={`Pin ${name}`}
        aria-pressed={isPinned}
        onClick={() => setPinned(trackKey, !isPinned)}
      />
    </li>
  );
});

export function TrackHeaders(): ReactElement {
  const { fixedHeight } = useTimeline(currentLayout);
  useTimeline(({ scrollTop }) => scrollTop);
  return (
    <ul className="track-headers" aria-label="Tracks" style={{ top: RULER_PX }}>
      {visibleTracks().map((track) => {
        const { key, bands: _bands, lanes: _lanes, ...shown } = track;
        const top = screenTop(track) - RULER_PX;
        const hiddenPx = track.isFixed ? 0 : Math.max(0, fixedHeight - top);
        return <TrackHeader key={key} trackKey={key} {...shown} top={top} hiddenPx={hiddenPx} />;
      })}
    </ul>
  );
}
