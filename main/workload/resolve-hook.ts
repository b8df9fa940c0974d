import Module, { type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import { pathToFileURL } from 'node:url';
import { nodeEntry } from '../package-paths.ts';

type Resolution = ResolveFnOutput | Promise<ResolveFnOutput>;

/** Returns a promise only if `next` does, so that it suits both of Node's kinds of hook. */
export type ResolveHook = (
  specifier: string,
  context: ResolveHookContext,
  next: (specifier: string, context: ResolveHookContext) => Resolution,
) => Resolution;

/**
 * `entry` names the bundle that exports `resolve`. From Node 26 on, `register` prints a warning among the
 * program's output. `registerHooks` is missing from Node 20, and still experimental in those between.
 */
export function addResolveHook(entry: string, resolve: ResolveHook): void {
  if (Number.parseInt(process.versions.node) < 26) Module.register(pathToFileURL(nodeEntry(entry)));
  else (Module as unknown as { registerHooks(hooks: object): void }).registerHooks({ resolve });
}
