import type { Outcome, Params } from '../protocol/types.ts';
import { DEMO_ID } from './examples.ts';
import type { Session } from './session.ts';

/** What the command line asked to see first. */
export interface Startup {
  files: string[];
  follow?: boolean;
  demo?: boolean;
}

export async function applyStartup(
  session: Session,
  { files, follow = false, demo }: Startup,
): Promise<Outcome> {
  if (files.length > 0) {
    return session.request('open', { paths: files, follow, as: 'current' } satisfies Params<'open'>);
  }
  if (!demo) return { ok: true, value: null };
  const workload = { kind: 'example', id: DEMO_ID } as const;
  return session.request('run', {
    workload,
    args: [],
    timing: 'kernel',
    adapter: 'auto',
    rerunOnSave: false,
  } satisfies Params<'run'>);
}
