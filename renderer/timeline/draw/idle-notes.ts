import { idleCauseLabels } from '../../../trace/analysis/index.ts';
import { formatDuration } from '../../../trace/format/units.ts';
import { useAnalysis } from '../../state/index.ts';
import { screenTop, type TrackBox } from '../layout.ts';
import { type Frame, pixelOf } from './frame.ts';
import { fitted } from './labels.ts';

const LEAST_GAP_PX = 70;
const INSET_PX = 6;

/** Writes its cause into each long gap in the device's work, on the queue that ended the gap. */
export function drawIdleNotes(frame: Frame, tracks: TrackBox[]): void {
  const { context, theme, trace, width, index } = frame;
  if (index.axis.kind !== 'time') return;
  const { analysis } = useAnalysis.getState();
  context.fillStyle = theme.textMuted;
  context.textAlign = 'center';
  for (const { startUs, durationUs, cause, nextCommand } of analysis?.idle?.longest ?? []) {
    const left = Math.max(0, pixelOf(frame, startUs));
    const right = Math.min(width, pixelOf(frame, startUs + durationUs));
    if (right - left < LEAST_GAP_PX) continue;
    const queue = trace.commands.track[nextCommand];
    for (const track of tracks) {
      const box = track.lanes.find(({ band }) => band.kind === 'commands' && band.owner === queue);
      if (box === undefined) continue;
      const brief = `idle ${formatDuration(durationUs)}`;
      const whole = cause === 'unknown' ? brief : `${brief}: ${idleCauseLabels[cause]}`;
      const text = [whole, brief].find((choice) => fitted(choice, right - left - 2 * INSET_PX) === choice);
      context.fillText(text ?? '', (left + right) / 2, screenTop(track) + box.top + box.height / 2);
    }
  }
  context.textAlign = 'start';
}
