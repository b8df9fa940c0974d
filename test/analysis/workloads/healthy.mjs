// Programs that look like a fault and have none. The argument names one.
import { setTimeout } from 'node:timers/promises';
import { colour, draw, drawingPipeline } from './drawing.mjs';
import { addShader } from './set-up.mjs';
import {
  bindingsFor,
  compile,
  device,
  dispatches,
  encode,
  finish,
  storage,
  submit,
  warmKernel,
} from './webgpu.mjs';

const programs = {
  /** Two small submits a frame, at a high frame rate. */
  async frames() {
    const physics = await warmKernel(addShader());
    const pipeline = device.createRenderPipeline(drawingPipeline);
    const scene = [device.createBindGroup(bindingsFor(pipeline, device.createBuffer(colour)))];
    for (let frame = 0; frame < 60; frame++) {
      submit(dispatches(physics.pipeline, physics.bindGroup));
      submit(draw(pipeline, scene));
      await setTimeout(4);
    }
  },

  /** One readback a step. */
  async training() {
    const { pipeline, bindGroup, buffer } = await warmKernel(addShader({ rounds: 100 }), 64);
    const loss = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    for (let step = 0; step < 12; step++) {
      const encoder = dispatches(pipeline, bindGroup, 8, 64);
      encoder.copyBufferToBuffer(buffer, 0, loss, 0, 4);
      submit(encoder);
      await loss.mapAsync(GPUMapMode.READ);
      loss.unmap();
    }
  },

  /** A shader for each layer, all built before the first step. */
  async warmUp() {
    const data = device.createBuffer(storage());
    const layers = Array.from({ length: 18 }, (_, rounds) => compile(addShader({ rounds })));
    const bindGroups = layers.map((layer) => device.createBindGroup(bindingsFor(layer, data)));
    for (let step = 0; step < 6; step++) {
      const encoder = encode(layers[0], (pass) => {
        layers.forEach((layer, index) => {
          pass.setPipeline(layer);
          pass.setBindGroup(0, bindGroups[index]);
          pass.dispatchWorkgroups(1);
        });
      });
      submit(encoder);
      await finish();
    }
  },

  /** Prepared one at a time, and kept until the end. */
  async weights() {
    const pipeline = compile(addShader());
    const layers = [];
    for (let layer = 0; layer < 30; layer++) {
      layers.push(device.createBindGroup(bindingsFor(pipeline, device.createBuffer(storage(32)))));
      submit(dispatches(pipeline, layers[layer], 1, 32));
      await finish();
    }
    for (let step = 0; step < 5; step++) {
      const encoder = encode(pipeline, (pass) => {
        for (const layer of layers) {
          pass.setBindGroup(0, layer);
          pass.dispatchWorkgroups(32);
        }
      });
      submit(encoder);
      await finish();
    }
  },

  /** Many small dispatches of one kernel, each of which needs the last. */
  async pingPong() {
    const pipeline = compile(`
      @group(0) @binding(0) var<storage> before: array<f32>;
      @group(0) @binding(1) var<storage, read_write> after: array<f32>;
      @compute @workgroup_size(64) fn relax(@builtin(global_invocation_id) id: vec3u) {
        after[id.x] = (before[id.x] + before[(id.x + 1) % 64]) / 2;
      }`);
    const grids = [device.createBuffer(storage()), device.createBuffer(storage())];
    const turns = [grids, grids.toReversed()].map((pair) =>
      device.createBindGroup(bindingsFor(pipeline, ...pair)),
    );
    for (let batch = 0; batch < 10; batch++) {
      const encoder = encode(pipeline, (pass) => {
        for (let turn = 0; turn < 50; turn++) {
          pass.setBindGroup(0, turns[turn % 2]);
          pass.dispatchWorkgroups(1);
        }
      });
      submit(encoder);
    }
  },
};

await programs[process.argv[2]]();
await finish();
