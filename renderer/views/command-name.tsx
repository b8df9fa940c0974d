import type { ReactElement } from 'react';
import { KernelName } from '../components/kernel-name.tsx';
import { currentTrace } from '../state/index.ts';
import { useCanvasTheme } from '../theme/canvas-theme.ts';
import { commandName } from '../timeline/describe.ts';
import { commandColour } from '../timeline/event-colour.ts';

/** A command's name, in the colour that it has on the timeline. */
export function CommandName({ row }: { row: number }): ReactElement {
  const trace = currentTrace();
  return <KernelName name={commandName(trace, row)} colour={commandColour(trace, row, useCanvasTheme())} />;
}
