import type { Trace } from '../../model/trace.ts';
import type { CommandExplanation, CriticalPath } from '../results/graph.ts';

export function explainCommand(_trace: Trace, _row: number, _path: CriticalPath | null): CommandExplanation {
  return {
    waited: null,
    queuedUs: null,
    idleBeforeUs: null,
    slackUs: null,
    isOnCriticalPath: false,
    waitsFor: [],
    waitsForCount: 0,
    waitedOnBy: [],
    waitedOnByCount: 0,
    hostWaits: [],
    barrier: null,
  };
}
