import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, dispatches, finish, pipelineFor, submit, warmKernel } from './webgpu.mjs';

const scaledBy = (length) => addShader({ amount: `1.0 / f32(${length})` });
const warm = await warmKernel(scaledBy(isFixed ? 'arrayLength(&data)' : 1));
let { pipeline, bindGroup } = warm;
await loop(20, async (step) => {
  if (!isFixed) {
    const module = device.createShaderModule({ code: scaledBy(step + 2) });
    pipeline = device.createComputePipeline(pipelineFor(module)); // at fault
    bindGroup = device.createBindGroup(bindingsFor(pipeline, warm.buffer));
  }
  submit(dispatches(pipeline, bindGroup, 4));
  await finish();
});
