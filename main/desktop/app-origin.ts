import { protocol, type Session as WebSession } from 'electron';
import { readAsset } from '../renderer-assets.ts';

const SCHEME = 'app';
const ORIGIN = `${SCHEME}://queuescope`;
export const PAGE_URL = `${ORIGIN}/index.html`;

/** Must run before the app is ready. A scheme of our own has none of file:'s reach into the disk. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** Serves the UI to this session, and cuts it off from everything else. */
export function confineToApp(webSession: WebSession): void {
  webSession.protocol.handle(SCHEME, async ({ url }) => {
    const asset = url.startsWith(`${ORIGIN}/`) ? await readAsset(url.slice(ORIGIN.length)) : null;
    return asset ? new Response(asset.body, { headers: asset.headers }) : new Response(null, { status: 404 });
  });
  webSession.webRequest.onBeforeRequest(
    { urls: ['*://*/*', 'ws://*/*', 'wss://*/*', 'file://*/*'] },
    (_, answer) => answer({ cancel: true }),
  );
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  webSession.setPermissionRequestHandler((_, permission, answer) => answer(isAllowed(permission)));
  webSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  // It would download dictionaries.
  webSession.setSpellCheckerEnabled(false);
}
