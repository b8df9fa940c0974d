import { ELEMENTS, isFixed } from './set-up.mjs';
import { bindingsFor, device, encode, finish, pipelineFor, storage, submit } from './webgpu.mjs';

const code = `
  @group(0) @binding(0) var<storage, ${isFixed ? 'read' : 'read_write'}> weights: array<f32>;
  @group(0) @binding(1) var<storage, read_write> output: array<f32>;
  @compute @workgroup_size(${ELEMENTS}) fn twice(@builtin(global_invocation_id) id: vec3u) {
    output[id.x] = weights[id.x] * 2.0;
  }`;
const pipeline = device.createComputePipeline(pipelineFor(device.createShaderModule({ code }))); // at fault
const weights = device.createBuffer({ ...storage(), label: 'weights' });
const encoder = encode(pipeline, (pass) => {
  for (let index = 0; index < 8; index++) {
    pass.setBindGroup(
      0,
      device.createBindGroup(bindingsFor(pipeline, weights, device.createBuffer(storage()))),
    );
    pass.dispatchWorkgroups(1);
  }
});
submit(encoder);
await finish();
