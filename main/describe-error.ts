import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../trace/model/user-error.ts';

/** An error as a plain sentence: "run.qscope: no space left on device." */
export function describeError(error: unknown): string {
  const { errno, path } = Object(error) as NodeJS.ErrnoException;
  const cause = errno !== undefined && 'syscall' in Object(error) && getSystemErrorMap().get(errno)?.[1];
  if (!cause) return messageOf(error);
  return path === undefined ? `${cause[0].toUpperCase()}${cause.slice(1)}.` : `${path}: ${cause}.`;
}
