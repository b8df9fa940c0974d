import { readFileSync } from 'node:fs';
import type { ResolveFnOutput } from 'node:module';
import type { ResolveHook } from './resolve-hook.ts';

const COMMONJS_NAMES = /\b(?:__dirname|__filename|module\.exports)\b|\brequire[(.]/;
const MODULE_ONLY_SYNTAX = /\bimport\.meta\b|^(?:(?:export )?(?:const|let) [^=]+= )?await /m;

/**
 * Outside a package of type module, tsx takes a `.ts` file for CommonJS, where a top-level await is an error.
 * Such a file runs as a module here unless it is written for CommonJS.
 */
function preferModule(resolved: ResolveFnOutput): ResolveFnOutput {
  const url = new URL(resolved.url);
  if (url.protocol !== 'file:' || !/\.tsx?$/.test(url.pathname) || resolved.format === 'module')
    return resolved;
  const source = readFileSync(url, 'utf8');
  const isModule = MODULE_ONLY_SYNTAX.test(source) || !COMMONJS_NAMES.test(source);
  return isModule ? { ...resolved, format: 'module' } : resolved;
}

export const resolve: ResolveHook = (specifier, context, next) => {
  const resolved = next(specifier, context);
  if (!context.conditions.includes('import')) return resolved;
  return resolved instanceof Promise ? resolved.then(preferModule) : preferModule(resolved);
};
