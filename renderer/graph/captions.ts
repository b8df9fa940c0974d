import type { Dependencies, Steps } from '../../trace/analysis/index.ts';
import { plural } from '../../trace/format/plural.ts';
import { formatCount } from '../../trace/format/units.ts';
import type { Stretch } from './stretch.ts';

export function stretchLabel({ first, end, step, within }: Stretch, steps: Steps | null): string {
  const size = within.end - within.first;
  const part =
    end - first === size
      ? plural(size, 'command')
      : `${formatCount(first - within.first + 1)}–${formatCount(end - within.first)} of ${plural(size, 'command')}`;
  if (steps === null) return part;
  if (step !== null) return `Step ${formatCount(step + 1)}: ${part}`;
  return `${first < steps.commandBounds[0] ? 'Before' : 'After'} the steps: ${part}`;
}

export function summaryOf({ edges, depth, avoidable, known }: Dependencies): string {
  if (edges === null) return 'The log has barriers, but does not say what depends on what';
  const avoidableEdges = avoidable.reduce((sum, { edges: count }) => sum + count, 0);
  return [
    `${known === 'partial' ? 'At least ' : ''}${plural(edges, 'edge')}`,
    ...(avoidableEdges > 0 ? [`${formatCount(avoidableEdges)} avoidable`] : []),
    `depth ${formatCount(depth)}`,
  ].join(' · ');
}
