import { loadModel } from '../../support/models/load-model.mjs';
import { countCalls } from './kit.mjs';

export default async function ({ name }) {
  const calls = countCalls();
  const { step } = await loadModel(name);
  const scores = [await step(), await step()];
  const { dispatchWorkgroups, beginComputePass, submit, createBindGroup } = calls;
  return { scores, dispatchWorkgroups, beginComputePass, submit, createBindGroup };
}
