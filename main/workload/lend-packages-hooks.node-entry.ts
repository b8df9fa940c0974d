import { isLent } from './lent-packages.ts';
import type { ResolveHook } from './resolve-hook.ts';

export const resolve: ResolveHook = (specifier, context, next) => {
  if (!isLent(specifier)) return next(specifier, context);
  const lend = (): ReturnType<ResolveHook> => next(specifier, { ...context, parentURL: import.meta.url });
  try {
    const own = next(specifier, context);
    return own instanceof Promise ? own.catch(lend) : own;
  } catch {
    return lend();
  }
};
