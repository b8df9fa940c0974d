import { create } from 'zustand';
import type {
  Bridge,
  MenuCommand,
  Method,
  Params,
  Replies,
  RunState,
  SessionState,
} from '../../main/protocol/types.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { openSocketBridge } from './socket-bridge.ts';

declare global {
  interface Window {
    queuescope?: Bridge;
  }
}

interface SessionStore {
  /** Null until the host has answered. */
  session: SessionState | null;
  /** Why the host cannot be reached. */
  connectionError: string | null;
  /** Requests to open a file that the host has not answered yet. */
  opening: number;
}

export const useSession = create<SessionStore>(() => ({ session: null, connectionError: null, opening: 0 }));

const bridge =
  window.queuescope ?? openSocketBridge((connectionError) => useSession.setState({ connectionError }));

/** Rejects with a `UserError` that holds the host's message. */
export async function request<M extends Method>(method: M, params: Params<M>): Promise<Replies[M]> {
  const countOpening = (change: number): void => {
    if (method === 'open') useSession.setState(({ opening }) => ({ opening: opening + change }));
  };
  countOpening(1);
  const outcome = await bridge.request(method, params).finally(() => countOpening(-1));
  if (outcome.ok) return outcome.value;
  // The host lets go of a run before it says so, and answers `state` only after. The caller can then tell that from a fault.
  if ('runId' in params) await bridge.request('state', {});
  throw new UserError(outcome.message);
}

/** Returns a function that unsubscribes. */
export function onMenuCommand(listener: (command: MenuCommand) => void): () => void {
  return bridge.subscribe((event) => {
    if (event.type === 'menu') listener(event.command);
  });
}

/** Whether more events may still happen, as opposed to being read from a finished file. */
export function isLive(run: RunState | null | undefined): boolean {
  return run?.status === 'running' || run?.status === 'following';
}

bridge.subscribe((event) => {
  if (event.type === 'state') useSession.setState({ session: event.state });
});
void bridge.request('state', {}).then((outcome) => {
  if (!outcome.ok) useSession.setState({ connectionError: outcome.message });
  else useSession.setState(({ session }) => ({ session: session ?? outcome.value }));
});
