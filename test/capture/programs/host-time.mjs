/** In Node, makes `navigator.gpu` one that validates and computes nothing, so that only host time is left. */
export async function switchToNullBackend() {
  if (!globalThis.process) return;
  const name = 'webgpu';
  navigator.gpu = (await import(name)).create(['backend=null']);
}

/** In Node, CPU time with the collector's threads and the writes to disk. A page has only a wall clock. */
export function hostMs() {
  if (!globalThis.process) return performance.now();
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
