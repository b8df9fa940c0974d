import { readFile } from 'node:fs/promises';
import type { ResolveHook } from 'node:module';

const COMMONJS_NAMES = /\b(?:__dirname|__filename|module\.exports)\b|\brequire[(.]/;
const MODULE_ONLY_SYNTAX = /\bimport\.meta\b|^(?:(?:export )?(?:const|let) [^=]+= )?await /m;

/**
 * Outside a package of type module, tsx takes a `.ts` file for CommonJS, where a top-level await is an error.
 * Such a file runs as a module here unless it is written for CommonJS.
 */
export const resolve: ResolveHook = async (specifier, context, next) => {
  const resolved = await next(specifier, context);
  const url = new URL(resolved.url);
  if (url.protocol !== 'file:' || !/\.tsx?$/.test(url.pathname) || resolved.format === 'module')
    return resolved;
  const source = await readFile(url, 'utf8');
  const isModule = MODULE_ONLY_SYNTAX.test(source) || !COMMONJS_NAMES.test(source);
  return isModule ? { ...resolved, format: 'module' } : resolved;
};
