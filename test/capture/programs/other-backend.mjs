// Runs on whatever adapter there is, which claims to be on another backend.
import { openDevice, shader } from './kit.mjs';

export default async function ({ backend }) {
  const info = { vendor: 'some', architecture: 'gpu', device: '', description: '', backend };
  Object.defineProperty(GPUAdapter.prototype, 'info', { value: info });
  const { buffer, pipeline, submit, dispatch, run, read } = await openDevice();
  const data = buffer('data', 16);
  const write = pipeline('write', shader(['read_write'], 'a[0] = 1;'));
  const look = pipeline('read', shader(['read'], '_ = a[0];'));
  const uniform = pipeline(
    'uniform',
    '@group(0) @binding(0) var<uniform> a: u32; @compute @workgroup_size(1) fn main() { _ = a; }',
  );
  submit((encoder) => {
    encoder.clearBuffer(data);
    encoder.clearBuffer(data);
    for (const kernel of [write, write, look, look, uniform]) dispatch(encoder, kernel, [data]);
  });
  run(write, [data]);
  await read(data);
}
