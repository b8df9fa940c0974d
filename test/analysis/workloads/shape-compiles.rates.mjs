import { addShader, isFixed, loop } from './set-up.mjs';
import { bindingsFor, device, dispatches, finish, pipelineFor, submit, warmKernel } from './webgpu.mjs';

const model = await warmKernel(addShader({ rounds: 20 }), 4);
let update, bindGroup;
await loop(12, async (step) => {
  if (step === 0 || !isFixed) {
    // A decaying rate, written into the shader with either sign and sometimes an exponent.
    const module = device.createShaderModule({
      code: addShader({ amount: (-0.1) ** (step % 30) / (step + 2) }),
    });
    update = device.createComputePipeline(pipelineFor(module)); // at fault
    bindGroup = device.createBindGroup(bindingsFor(update, model.buffer));
  }
  submit(dispatches(model.pipeline, model.bindGroup, 6, 4));
  submit(dispatches(update, bindGroup, 3, 4));
  await finish();
});
