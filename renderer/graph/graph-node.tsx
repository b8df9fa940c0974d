import type { ReactElement } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatDuration } from '../../trace/format/units.ts';
import { CommandFlag } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { useCanvasTheme } from '../theme/canvas-theme.ts';
import { commandKindNames, describeCommand } from '../timeline/describe.ts';
import { fitted } from '../timeline/draw/labels.ts';
import { commandColour } from '../timeline/event-colour.ts';
import { NODE, type PlacedCommand } from './picture.ts';

interface NodeProps {
  trace: Trace;
  command: PlacedCommand;
  isSelected: boolean;
  isOnPath: boolean;
  onChoose: (row: number) => void;
}

export function GraphNode({ trace, command, isSelected, isOnPath, onChoose }: NodeProps): ReactElement {
  const theme = useCanvasTheme();
  const { row, x, y, hiddenIn, hiddenOut } = command;
  const { stamp, durationUs, flags } = trace.commands;
  const { name, facts } = describeCommand(trace, row);
  const hasOwnTime = !Number.isNaN(durationUs[row]) && !(flags[row] & CommandFlag.timesWholePass);
  const hidden = hiddenIn + hiddenOut > 0 ? [`${plural(hiddenIn + hiddenOut, 'edge')} not shown`] : [];
  return (
    <g
      id={`graph-command-${row}`}
      className={isOnPath ? 'graph-node critical' : 'graph-node'}
      data-kind={commandKindNames[trace.commands.kind[row]]}
      role="option"
      aria-selected={isSelected}
      transform={`translate(${x - NODE.width / 2} ${y - NODE.height / 2})`}
      onClick={() => onChoose(row)}
    >
      <title>
        {[shortName(name), ...facts, ...(isOnPath ? ['on the critical path'] : []), ...hidden].join(', ')}
      </title>
      <rect className="box" {...NODE} rx={5} />
      <rect x={4} y={4} width={4} height={NODE.height - 8} rx={2} fill={commandColour(trace, row, theme)} />
      <text className="name" x={13} y={14}>
        {fitted(shortName(name), NODE.width - 18)}
      </text>
      <text x={13} y={27}>
        #{stamp[row]}
        {hasOwnTime && ` · ${formatDuration(durationUs[row])}`}
      </text>
      {hiddenIn > 0 && (
        <text x={2} y={-2} className="more">
          +{hiddenIn} in
        </text>
      )}
      {hiddenOut > 0 && (
        <text x={NODE.width - 2} y={-2} textAnchor="end" className="more">
          +{hiddenOut} out
        </text>
      )}
    </g>
  );
}
