import open from 'open';
import { hasDisplay } from '../main/electron-binary.ts';
import { startServer } from '../main/server/server.ts';
import { Session } from '../main/session/session.ts';
import { applyStartup, type Startup } from '../main/session/startup.ts';
import { UserError } from '../trace/model/user-error.ts';
import { onStopSignal } from './stop-signals.ts';

export async function serveUntilStopped(
  startup: Startup,
  options: { port: number; open: boolean },
): Promise<void> {
  const session = new Session({ node: () => process.execPath, dialogs: null });
  const server = await startServer(session, options.port);
  const stopped = new Promise(onStopSignal);
  try {
    const outcome = await applyStartup(session, startup);
    if (!outcome.ok) throw new UserError(outcome.message);
    console.log(server.url);
    // The URL is on screen, so a missing browser is no failure.
    if (options.open && hasDisplay()) void open(server.url).catch(() => {});
    await stopped;
  } finally {
    server.close();
    await session.close();
  }
}
