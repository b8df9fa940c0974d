import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, dispatches, finish, pipelineFor, submit, warmKernel } from './webgpu.mjs';

const code = addShader();
const warm = await warmKernel(code);
let { pipeline, bindGroup } = warm;
await loop(20, async () => {
  if (!isFixed) {
    const module = device.createShaderModule({ code });
    pipeline = device.createComputePipeline(pipelineFor(module)); // at fault
    bindGroup = device.createBindGroup(bindingsFor(pipeline, warm.buffer));
  }
  submit(dispatches(pipeline, bindGroup, 4));
  await finish();
});
