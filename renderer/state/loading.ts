import { create } from 'zustand';
import { useAnalysis } from './analysis.ts';
import { useRuns } from './runs.ts';
import { isLive, useSession } from './session.ts';

/** Set by the timeline while it has events that it has not drawn yet. */
export const useDrawing = create<boolean>(() => false);

/** True from the first render until the current run, unless it is live, is read, analysed and drawn. */
export function useLoading(): boolean {
  const phase = useSession(({ session, connectionError, opening }) => {
    if (connectionError !== null) return 'idle';
    if (session === null || opening > 0) return 'asking';
    return session.current === null || isLive(session.current) ? 'idle' : 'reading';
  });
  const isRead = useRuns(({ current }) => current?.done === true);
  const isAnalysed = useAnalysis(({ isFinal }) => isFinal);
  const isDrawn = !useDrawing();
  return phase === 'asking' || (phase === 'reading' && !(isRead && isAnalysed && isDrawn));
}
