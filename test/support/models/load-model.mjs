import { loadOnnxModel } from './onnx-model.mjs';

/** The builds made for pages, by file, because in Node the package's name leads to one without WebGPU. */
const ORT_BUILDS = { 'ort-jsep': 'ort.min.mjs', 'ort-native': 'ort.webgpu.min.mjs' };
const ORT_FOLDER = new URL('../../../node_modules/onnxruntime-web/dist/', import.meta.url);

/** `isProfiled` turns on the library's own profiling mode. It works in Node, and bundled in a page. */
export async function loadModel(name, { isProfiled = false, imageSide = 16 } = {}) {
  if (name === 'tfjs') {
    const { step, profiledStep } = await (await import('./tfjs-model.mjs')).loadTfjsModel(imageSide);
    return { step: isProfiled ? profiledStep : step };
  }
  // Node 20 takes minutes to optimise this much WebAssembly.
  globalThis.process?.getBuiltinModule('v8').setFlagsFromString('--liftoff-only');
  const ort = await import(new URL(ORT_BUILDS[name], ORT_FOLDER).href);
  ort.env.wasm.wasmPaths = ORT_FOLDER.href;
  if (isProfiled) ort.env.webgpu.profiling = { mode: 'default', ondata() {} };
  return loadOnnxModel(ort, imageSide, { enableProfiling: isProfiled && name === 'ort-native' });
}
