import { dirname, join } from 'node:path';
import which from 'which';
import { UserError } from '../../trace/model/user-error.ts';

/**
 * Dawn cannot read a buffer back inside Electron, so workloads run in a real Node: the one that
 * started the app, else the one that a packaged app carries, else the one on PATH.
 */
export function findPlainNode(): string {
  const node =
    process.env.QUEUESCOPE_NODE ??
    which.sync(join(dirname(process.execPath), 'node'), { nothrow: true }) ??
    which.sync('node', { nothrow: true });
  if (node === null)
    throw new UserError('Node.js was not found. Install Node 20.19 or later, or set QUEUESCOPE_NODE.');
  return node;
}
