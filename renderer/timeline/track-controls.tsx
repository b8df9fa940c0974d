import { ChevronsDownUp, ChevronsUpDown } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from '../components/icon-button.tsx';
import { currentLayout } from './layout.ts';
import { useTimeline } from './store.ts';

/** Fewer tracks than this are found by eye. */
const FEWEST_FILTERED = 16;

function collapseAll(isCollapsed: boolean): void {
  const collapsed = Object.fromEntries(currentLayout().tracks.map(({ key }) => [key, isCollapsed]));
  useTimeline.setState({ collapsed });
}

/** What acts on every track at once. */
export function TrackControls(): ReactElement {
  const trackFilter = useTimeline((state) => state.trackFilter);
  const hasMany = useTimeline(() => currentLayout().tracks.length >= FEWEST_FILTERED);
  const hasOpen = useTimeline(() =>
    currentLayout().tracks.some(({ canCollapse, isCollapsed }) => canCollapse && !isCollapsed),
  );
  const hasCollapsed = useTimeline(() => currentLayout().tracks.some(({ isCollapsed }) => isCollapsed));
  const expands = hasCollapsed && !hasOpen;
  return (
    <>
      {(hasMany || trackFilter !== '') && (
        <input
          className="input track-filter"
          type="search"
          placeholder="Filter tracks"
          aria-label="Filter the tracks"
          spellCheck={false}
          value={trackFilter}
          onChange={({ target }) => useTimeline.setState({ trackFilter: target.value, scrollTop: 0 })}
        />
      )}
      <IconButton
        icon={expands ? ChevronsUpDown : ChevronsDownUp}
        label={expands ? 'Expand every track' : 'Collapse every track'}
        disabled={!hasOpen && !hasCollapsed}
        onClick={() => collapseAll(!expands)}
      />
    </>
  );
}
