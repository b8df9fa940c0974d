// node-main.mjs PROGRAM_URL ARGUMENT_JSON: prints what the program's default export returns.
const [program, argument] = process.argv.slice(2);

if (process.env.QUEUESCOPE_RECORDING === undefined) {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  const navigator = { userAgent: 'Node.js', gpu: create([]) };
  Object.defineProperty(globalThis, 'navigator', { value: navigator });
  // Dawn crashes on the shared memory that ONNX Runtime passes.
  const { writeBuffer } = globals.GPUQueue.prototype;
  globals.GPUQueue.prototype.writeBuffer = function (buffer, offset, data, first = 0, size) {
    if (!((data.buffer ?? data) instanceof SharedArrayBuffer)) return writeBuffer.apply(this, arguments);
    const view = data.buffer ? data : new Uint8Array(data);
    return writeBuffer.call(
      this,
      buffer,
      offset,
      view.slice(first, size === undefined ? undefined : first + size),
    );
  };
}

const result = await (await import(program)).default(JSON.parse(argument));
// Dawn leaves its warnings without a line end.
console.log(`\nRESULT ${JSON.stringify(result ?? null)}`);
