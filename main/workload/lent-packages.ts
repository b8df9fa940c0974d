/** A workload may import these without installing them. Its own copy comes first. */
export function isLent(specifier: string): boolean {
  return specifier === 'queuescope' || specifier === 'webgpu';
}
