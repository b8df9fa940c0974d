/** Deep enough to get out of a model runtime and into the code that called it. */
const MOST_FRAMES = 64;

const keepCallSites = (_: Error, sites: NodeJS.CallSite[]): NodeJS.CallSite[] => sites;

/** The stack as V8's own objects, which costs a fraction of having it formatted. */
export function callSites(frames = MOST_FRAMES): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  // Reflect.set does not throw in a program that has frozen the built-ins.
  if (!Reflect.set(Error, 'prepareStackTrace', keepCallSites)) return [];
  Error.stackTraceLimit = frames;
  const holder = { stack: [] };
  Error.captureStackTrace(holder, callSites);
  const sites = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return sites;
}
