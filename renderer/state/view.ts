import { create } from 'zustand';
import type { EventRef, Scope } from '../../trace/analysis/index.ts';
import { useRuns } from './runs.ts';

/** The events that stand out on the timeline, and that its next and previous buttons step through. */
export type Highlight =
  | { by: 'search'; text: string }
  | { by: 'name'; name: string }
  | { by: 'events'; label: string; events: EventRef[] };

interface ViewStore {
  selection: EventRef | null;
  /** The part of the trace that every view is limited to. */
  range: Scope | null;
  highlight: Highlight | null;
  /** Keep the newest events in view while a run is live. */
  follow: boolean;
  /** What the timeline was last asked to bring into view. A new object for each request. */
  revealed: { target: EventRef | Scope } | null;
}

const initial: ViewStore = { selection: null, range: null, highlight: null, follow: true, revealed: null };

export const useView = create<ViewStore>(() => initial);

export function select(selection: EventRef | null): void {
  useView.setState(selection === null ? { selection } : { selection, follow: false });
}

export function setRange(range: Scope | null): void {
  useView.setState({ range });
}

export function setFollow(follow: boolean): void {
  useView.setState({ follow });
}

export function setHighlight(highlight: Highlight | null): void {
  useView.setState({ highlight });
}

/** Selects an event and brings it into view on the timeline. */
export function reveal(event: EventRef): void {
  useView.setState({ selection: event, revealed: { target: event }, follow: false });
}

/** Zooms the timeline to a part of the trace, without limiting the other views to it. */
export function revealScope(scope: Scope): void {
  useView.setState({ revealed: { target: scope }, follow: false });
}

useRuns.subscribe(({ current }, before) => {
  if (current?.id !== before.current?.id) useView.setState(initial);
});
