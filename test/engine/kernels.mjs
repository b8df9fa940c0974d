// Shared by the tests and their workers. Each kernel's arithmetic makes any change of order show in the result.

/** `body` runs for each element `i` of `out`. `inputs` are read-only. */
export function elementwise(name, inputs, body, { uniform = false } = {}) {
  const declarations = [
    ...inputs.map((input) => `var<storage> ${input}: array<u32>`),
    'var<storage, read_write> out: array<u32>',
    ...(uniform ? ['var<uniform> k: u32'] : []),
  ];
  const code = `${declarations.map((text, at) => `@group(0) @binding(${at}) ${text};`).join('\n')}
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
      let i = id.x;
      if (i < arrayLength(&out)) { ${body} }
    }`;
  return { name, code };
}

export const sources = {
  fill: elementwise('fill', [], 'out[i] = k + i;', { uniform: true }),
  bump: elementwise('bump', [], 'out[i] = out[i] * 3u + 1u;'),
  double: elementwise('double', ['a'], 'out[i] = a[i] * 2u;'),
  mix: elementwise('mix', ['a', 'b'], 'out[i] = a[i] * 31u + b[i] + k;', { uniform: true }),
  fold: elementwise('fold', ['a'], 'out[i] = out[i] * 31u + a[i] + k;', { uniform: true }),
  /** Declares its input writable, and only reads it. */
  loose: {
    name: 'loose',
    code: elementwise('', ['a'], 'out[i] = a[i] ^ 5u;').code.replace('<storage>', '<storage, read_write>'),
  },
};

export const kernelsOf = (engine) =>
  Object.fromEntries(Object.entries(sources).map(([name, source]) => [name, engine.kernel(source)]));

export const wordsOf = async (engine, buffer) => [...new Uint32Array(await engine.read(buffer))];
