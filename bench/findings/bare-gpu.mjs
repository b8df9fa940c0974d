// Preloaded in place of capture, to give a workload what a page would have.
import { create, globals } from 'webgpu';

Object.assign(globalThis, globals, { navigator: { gpu: create([]) } });
