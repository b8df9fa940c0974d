import type { AdapterChoice } from '../../trace/recording/run-environment.ts';

// Apart from the code that opens an adapter, so that the public types need none of WebGPU's.

/** `null` validates but computes nothing. It is for measuring host cost, and is never chosen unasked. */
export type AdapterRequest = AdapterChoice | 'null';
