import { CommandKind, SpanKind, SyncKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import type { CanvasTheme } from '../theme/canvas-theme.ts';
import { kernelColour, spanColour } from '../theme/palette.ts';
import type { BandKind } from './index/band.ts';

export function commandColour({ commands, strings }: Trace, row: number, theme: CanvasTheme): string {
  switch (commands.kind[row]) {
    case CommandKind.kernel:
    case CommandKind.render:
      return kernelColour(strings[commands.name[row]]);
    case CommandKind.marker:
    case CommandKind.other:
      return theme.host;
    default:
      return theme.transfer;
  }
}

function colourOfSpan({ spans, strings }: Trace, row: number, theme: CanvasTheme): string {
  switch (spans.kind[row]) {
    case SpanKind.compile:
      return theme.compile;
    case SpanKind.wait:
      return theme.wait;
    case SpanKind.instant:
      return theme.textMuted;
    case SpanKind.annotation:
      return theme.annotation;
    default:
      return spanColour(strings[spans.name[row]]);
  }
}

export function eventColour(trace: Trace, kind: BandKind, row: number, theme: CanvasTheme): string {
  switch (kind) {
    case 'commands':
    case 'byName':
      return commandColour(trace, row, theme);
    case 'spans':
      return colourOfSpan(trace, row, theme);
    case 'barriers':
      return theme.barrier;
    case 'syncs':
      return trace.syncs.kind[row] === SyncKind.wait ? theme.critical : theme.textMuted;
    case 'misses':
      return theme.compile;
    default:
      return theme.accent;
  }
}
