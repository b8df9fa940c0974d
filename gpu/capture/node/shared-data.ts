import { isSharedArrayBuffer } from 'node:util/types';
import { copyOfData } from '../descriptors.ts';
import type { Interfaces } from '../host.ts';
import { replaceMethod } from '../patcher.ts';

/** The methods that take data, and which argument it is. */
const DATA_ARGUMENTS = [
  ['GPUQueue', 'writeBuffer', 2],
  ['GPUQueue', 'writeTexture', 1],
  ['GPUComputePassEncoder', 'setImmediates', 1],
  ['GPURenderPassEncoder', 'setImmediates', 1],
  ['GPURenderBundleEncoder', 'setImmediates', 1],
] as const;

/** Dawn's addon crashes on shared memory, which a page may pass and threaded WebAssembly does, so it gets a copy. */
export function copySharedData(interfaces: Interfaces): void {
  for (const [type, name, dataAt] of DATA_ARGUMENTS) {
    replaceMethod(interfaces[type]?.prototype, name, (native) => {
      return function (this: unknown, ...args: unknown[]) {
        const data = args[dataAt] as GPUAllowSharedBufferSource;
        if (!isSharedArrayBuffer(ArrayBuffer.isView(data) ? data.buffer : data))
          return native.apply(this, args);
        // In all but `writeTexture`, an offset and a size follow, and only that part is copied.
        const [offset, size] = name === 'writeTexture' ? [] : (args.splice(dataAt + 1) as number[]);
        return native.apply(this, args.with(dataAt, copyOfData(data, offset, size)));
      };
    });
  }
}
