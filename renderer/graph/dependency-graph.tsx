import { ChevronLeft, ChevronRight, ImageDown, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactElement, useCallback, useMemo, useRef, useState } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { saveImage } from '../components/save-image.ts';
import { currentTrace, isLive, reveal, useAnalysis, useRuns, useSession, useView } from '../state/index.ts';
import { stretchLabel, summaryOf } from './captions.ts';
import type { Subject } from './excerpt.ts';
import { GraphPane } from './graph-pane.tsx';
import { defaultRow, stretchAround } from './stretch.ts';
import { usePicture } from './use-picture.ts';
import './graph.css';

const ZOOM_STEP = 1.25;
const hopChoices = [1, 2, 3, 5, 8];

function GraphView(): ReactElement {
  const { selection, range, follow } = useView();
  const { analysis, whole, isFinal } = useAnalysis();
  const live = useSession(({ session }) => isLive(session?.current));
  const selected = selection?.table === 'commands' ? selection.row : null;
  /** Null until the user picks: then a selection shows its neighbourhood. */
  const [choice, setChoice] = useState<Subject['kind'] | null>(null);
  const [hops, setHops] = useState(2);
  const [hidesAvoidable, setHidesAvoidable] = useState(false);
  const [zoom, setZoom] = useState(1);
  /** Where the user paged to. It lapses when the selection or the range changes. */
  const [paged, setPaged] = useState<{ row: number; selected: number | null; range: unknown } | null>(null);
  const svg = useRef<SVGSVGElement>(null);

  const steps = whole?.steps ?? null;
  const commandCount = currentTrace().commands.count;
  const pagedRow = paged?.selected === selected && paged.range === range ? paged.row : null;
  const startRow = useMemo(
    () => defaultRow(currentTrace(), whole?.steps ?? null, range, live && follow),
    [whole, range, live, follow],
  );
  const stretch = stretchAround(
    Math.min(commandCount - 1, pagedRow ?? selected ?? startRow),
    steps,
    commandCount,
  );
  const { first, end } = stretch;
  const command = choice === 'stretch' ? null : selected;
  const subject: Subject =
    command === null
      ? { kind: 'stretch', first, end, startRow: pagedRow === null ? startRow : first }
      : { kind: 'neighbourhood', command, hops };
  const drawn = usePicture(
    { ...subject, hidesAvoidable },
    isFinal || (pagedRow ?? selected ?? range) !== null,
    whole,
  );

  const zoomBy = useCallback(
    (factor: number) => setZoom((old) => Math.max(0.25, Math.min(2, old * factor))),
    [],
  );
  const pageTo = (row: number): void => setPaged({ row, selected, range });
  const choose = (row: number): void => {
    setChoice(subject.kind);
    reveal({ table: 'commands', row });
  };
  const modeButton = (kind: Subject['kind'], label: string, disabled = false): ReactElement => (
    <button
      type="button"
      className="button quiet"
      aria-pressed={subject.kind === kind}
      disabled={disabled}
      title={disabled ? 'Select a command first' : undefined}
      onClick={() => setChoice(kind)}
    >
      {label}
    </button>
  );

  return (
    <div className="graph">
      <div className="view-bar">
        {modeButton('stretch', steps === null ? 'Queue' : 'Step')}
        {modeButton('neighbourhood', 'Around the selection', selected === null)}
        {subject.kind === 'stretch' ? (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Earlier commands"
              disabled={first === 0}
              onClick={() => pageTo(first - 1)}
            />
            <IconButton
              icon={ChevronRight}
              label="Later commands"
              disabled={end >= commandCount}
              onClick={() => pageTo(end)}
            />
            <span className="truncate">{stretchLabel(stretch, steps)}</span>
          </>
        ) : (
          <select
            className="input"
            aria-label="Reach"
            value={hops}
            onChange={({ target }) => setHops(Number(target.value))}
          >
            {hopChoices.map((count) => (
              <option key={count} value={count}>
                {plural(count, 'edge')} away
              </option>
            ))}
          </select>
        )}
        {whole?.dependencies.avoidable.some(({ edges }) => edges > 0) && (
          <label className="field">
            <input
              type="checkbox"
              checked={!hidesAvoidable}
              onChange={() => setHidesAvoidable(!hidesAvoidable)}
            />
            Avoidable (dashed)
          </label>
        )}
        <span className="spacer" />
        <span className="muted truncate">{analysis && summaryOf(analysis.dependencies)}</span>
        <IconButton icon={ZoomOut} label="Shrink the graph" onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <IconButton icon={ZoomIn} label="Enlarge the graph" onClick={() => zoomBy(ZOOM_STEP)} />
        <IconButton
          icon={ImageDown}
          label="Save the graph as an image"
          disabled={drawn === null}
          onClick={() => saveImage(svg.current!, 'Dependencies')}
        />
      </div>
      {drawn && (
        <GraphPane
          {...{ drawn, zoom, selected, svg }}

          onZoom={zoomBy}
          onChoose={choose}
        />
      )}
    </div>
  );
}

export function DependencyGraph(): ReactElement {
  const runId = useRuns(({ current }) => current?.id);
  const missing = useRuns(({ current }) => {
    if (current === null || current.trace.commands.count === 0) return 'commands';
    const { edges, info } = current.trace;
    return edges.count === 0 && info.dependencies !== 'complete' && info.barriers === 'unknown'
      ? 'edges'
      : null;
  });
  const lack = useRuns(({ current }) => {
    const about = (topic: string): string | undefined =>
      current?.trace.lacks.find((l) => l.topic === topic)?.message;
    return about('dependencies') ?? about('kernels');
  });
  if (missing === null) return <GraphView key={runId} />;
  return (
    <EmptyState title={missing === 'commands' ? 'No commands' : 'No dependencies'}>
      {lack ??
        'The graph joins commands on a GPU queue. Run a WebGPU program, or open a log that has device work.'}
    </EmptyState>
  );
}
