// Each case follows Dawn's `TrackUsageAndGetResourceBarrier`, or its counterpart for textures, on that backend.
import { expect, test } from 'vitest';
import { FRESH, runtimeBarrierRule, Use } from '../../trace/rules/runtime-barriers.ts';

const uses = {
  store: Use.write,
  read: Use.computeRead,
  uniform: Use.computeRead | Use.uniform,
  vertices: Use.vertexInput,
  from: Use.copySource,
  into: Use.write | Use.copyTarget,
  draw: Use.write | Use.attachment,
};

// One resource's uses in order. `|` marks a use with a barrier before it, and `/` ends a submit.
test.each([
  ['vulkan', {}, '|store |store |read uniform |from read / |into |into'],
  ['vulkan', { isTexture: true }, '|draw |draw |read read |from |read'],
  ['d3d12', {}, '|store |store |read |uniform vertices |read |from'],
  ['d3d12', {}, 'into into |read / into |read / store |store / |store'],
  ['d3d12', { isMappable: true }, 'into / into'],
  ['d3d12', { isTexture: true }, '|draw draw |read / |draw / |store |store'],
  ['metal', {}, 'store store read'],
])('%s, %j: %s', (backend, traits, expected) => {
  const rule = runtimeBarrierRule(backend);
  const resource = { barrierState: FRESH, ...traits };
  const marked = expected
    .replaceAll('|', '')
    .split(' / ')
    .map((names, submit) =>
      names.replace(/\w+/g, (name) => (rule(resource, uses[name], submit) ? `|${name}` : name)),
    );
  expect(marked.join(' / ')).toBe(expected);
});
