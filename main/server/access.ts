import { randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port, because an SSH tunnel may end on another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

export function newToken(): string {
  return randomBytes(24).toString('hex');
}

/**
 * The path that a request may have, or null if it is refused. The token is in the query, or, for the
 * page's own files, the first part of the path. A cookie would also go to every other server on loopback.
 */
export function admittedPath({ headers, url = '' }: IncomingMessage, token: string): string | null {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) return null;

  const [path, query] = url.split('?');
  if (isSame(new URLSearchParams(query).get('token') ?? '', token)) return path;
  return isSame(path.slice(0, token.length + 2), `/${token}/`) ? path.slice(token.length + 1) : null;
}

function isSame(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}
