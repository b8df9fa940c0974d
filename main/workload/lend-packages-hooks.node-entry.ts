import type { ResolveHook } from 'node:module';
import { isLent } from './lent-packages.ts';

export const resolve: ResolveHook = async (specifier, context, next) => {
  if (!isLent(specifier)) return next(specifier, context);
  try {
    return await next(specifier, context);
  } catch {
    return next(specifier, { ...context, parentURL: import.meta.url });
  }
};
