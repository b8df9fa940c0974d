import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findEntryPoint, reflectShader } from '../../gpu/wgsl/reflect.ts';

const declarations = `
  struct Counters { total: atomic<u32>, data: u32 }
  alias Image = texture_storage_2d<r32float, read_write>;
  @group(0) @binding(0) var<storage, read_write> data: array<u32>;
  @group(0) @binding(1) var<storage, read_write> counters: Counters;
  @binding(0) @group(1) var image: Image;
  fn fill(p: ptr<storage, array<u32>, read_write>) { (*p)[0] = 1; }
  fn twice(data: u32) -> u32 { return data * 2; }
  fn store() { data[0] = 1; }`;

function usesOf(body) {
  const shader = reflectShader(`${declarations} @compute @workgroup_size(1) fn main() { ${body} }`);
  return shader.entryPoints[0].bindings
    .map(({ name, isRead, isWritten }) => `${name}:${isRead ? 'r' : ''}${isWritten ? 'w' : ''}`)
    .join(' ');
}

describe('what an entry point does with its bindings', () => {
  test.each([
    ['', ''],
    ['data[0] = 1;', 'data:w'],
    ['let x = data[0];', 'data:r'],
    ['data[data[1]] = 1;', 'data:rw'],
    ['data[0] >>= 1;', 'data:rw'],
    ['data[0]++;', 'data:rw'],
    ['(data)[0] = 1;', 'data:w'],
    ['*(&data[0]) = 1;', 'data:w'],
    ['if (data[0] == 1) { }', 'data:r'],
    ['let x = 3u & data[0];', 'data:r'],
    ['let n = arrayLength(&data);', 'data:'],
    ['_ = &counters; _ = data[0];', 'data:r counters:'],
    ['let p = &data[1]; *p = 2;', 'data:w'],
    ['let p = &data; let x = (*p)[0] + p[1];', 'data:r'],
    ['let p = &data; let q = p; q[0] = 1;', 'data:w'],
    ['let p = &data; let q = &(*p)[0]; *q = 1;', 'data:rw'],
    ['let p = &(data[0]); *p = 1;', 'data:rw'],
    ['let p = &data; fill(p);', 'data:rw'],
    ['fill(&data);', 'data:rw'],
    ['store();', 'data:w'],
    ['let x = twice(1);', ''],
    ['let x = atomicLoad(&counters.total);', 'counters:r'],
    ['atomicStore(&counters.total, 1);', 'counters:w'],
    ['atomicAdd(&counters.total, 1);', 'counters:rw'],
    ['counters.data = 1;', 'counters:w'],
    ['var data = 1; data = 2;', ''],
    ['var data = data[0]; data = 2;', 'data:r'],
    ['{ var data = 1; } data[0] = 2;', 'data:w'],
    ['for (var data = 0; data < 2; data++) { } data[0] = 2;', 'data:w'],
    ['/* /* nested */ data[0] = 1; */ // data[0] = 1;\n', ''],
    ['textureStore(image, vec2(0), vec4f());', 'image:w'],
    ['let x = textureLoad(image, vec2(0));', 'image:r'],
    ['let t = image; textureStore(t, vec2(0), vec4f());', 'image:w'],
    ['let n = bufferLength(&data);', 'data:'],
    ['*bufferView<u32>(&data, 0) = 1;', 'data:rw'],
    ['@diagnostic(off, data) { }', ''],
    ['for (var data = 0; ; ) @diagnostic(off, a.b) { data++; } let x = data[0];', 'data:r'],
    ['loop { var data = 1; continuing { data++; break if data > 2; } }', ''],
    ['data\u200e[0]\u0085=\u200f1;', 'data:w'],
  ])('%s', (body, expected) => expect(usesOf(body)).toBe(expected));

  test("a function of the shader's own hides the built-in of that name", () => {
    const shader = reflectShader(`${declarations}
      fn arrayLength(p: ptr<storage, array<u32>, read_write>) { p[0] = 1; }
      @compute @workgroup_size(1) fn main() { arrayLength(&data); }`);
    expect(shader.entryPoints[0].bindings).toMatchObject([{ name: 'data', isWritten: true }]);
  });
});

test('declarations give kind and access, in binding order', () => {
  const { bindings } = reflectShader(`
    enable f16; requires a, b; diagnostic(off, c); const_assert FIRST > 1; const FIRST = 2;;
    @group(2)\u200e@binding(0) var texels: texel_buffer<r32uint, read_write>;
    @group(1) @binding(FIRST + 1) var s: sampler;
    @group(1) @binding(0x2u) var t: texture_2d<f32>;
    @group(0) @binding(2) var out: texture_storage_2d<rgba8unorm, write>;
    @group(0) @binding(1) var<storage> größe: array<f32>;
    @group(0) @binding(0,) var<uniform> block: vec4f;
    var<workgroup> tile: array<f32, 4>;`);
  expect(bindings.map((b) => `${b.group}.${b.binding} ${b.name} ${b.kind} ${b.access}`)).toEqual([
    '0.0 block uniform read',
    '0.1 größe storage read',
    '0.2 out storage-texture write',
    '1.2 t texture read',
    '1.3 s sampler read',
    '2.0 texels storage-texture read_write',
  ]);
});

test.each([
  ['64', {}, [64, 1, 1]],
  ['8u, 0x4, 2i,', {}, [8, 4, 2]],
  ['TILE * (TILE - 1) / 5, 1 << 2', {}, [2, 4, 1]],
  ['SIZE.x, SIZE.y, u32(min(TILE, 2))', {}, [16, 4, 2]],
  ['width, height', {}, [32, 8, 1]],
  ['width, height', { width: 2, 7: 3 }, [2, 3, 1]],
  ['unset', {}, null],
  ['circle', {}, null],
  ['u32(sqrt(16.0)), u32(ceil(f32(TILE) / 3)), 7 / 2', {}, [4, 2, 3]],
  ['-1 + 3, 2 * -(-TILE), ~-3', {}, [2, 8, 2]],
  ['0xE+2, u32(1e+1), 0xffffffffu >> 30', {}, [16, 10, 3]],
  ['DOUBLE.x, DOUBLE.g, DOUBLE[1]', {}, [32, 8, 8]],
  ['WIDER.y, WIDER.z, vec3(5).z', {}, [4, 3, 5]],
  ['array<u32, 2>(3, 9)[1], Count(2.9), clamp(99, 1, TILE)', {}, [9, 2, 4]],
  ['u32(scale / 2 * 4), select(1, 6, isWide && TILE >= 4)', { scale: 2.5, isWide: 1 }, [5, 6, 1]],
  ['width * 2', { width: 2.5 }, [4, 1, 1]],
  ['countOneBits(7)', {}, null],
  ['array(SIZE, SIZE)[1].x', {}, null],
  ['1 / 0', {}, null],
])('workgroup size %s with %o', (size, overrides, expected) => {
  const shader = reflectShader(`
    const TILE: u32 = 4; const SIZE = vec2<u32>(16, TILE); const circle = circle + circle;
    const DOUBLE: vec2<u32>= vec2(16, TILE) * 2; const WIDER = vec3(SIZE.xy, 3); alias Count = u32;
    override scale: f32; override isWide = false;
    override width = 32; @id(7) override height: u32 = TILE * 2; override unset: u32;
    @compute @workgroup_size(${size}) fn main() {}`);
  expect(shader.entryPoints[0].workgroupSize(overrides)).toEqual(expected);
});

test('an entry point is found by name, or as the only one of its stage', () => {
  const shader = reflectShader(`
    @vertex fn v() -> @builtin(position) vec4f { return vec4f(); }
    @compute @workgroup_size(1) fn a() {} @compute @workgroup_size(1) fn b() {}`);
  expect(findEntryPoint(shader, 'vertex')?.name).toBe('v');
  expect(findEntryPoint(shader, 'compute', 'b')?.name).toBe('b');
  expect(findEntryPoint(shader, 'compute')).toBeUndefined();
});

test('broken WGSL never throws', () => {
  const words =
    `${declarations} @compute @workgroup_size(a.x) fn main() { for (;;) { let a = &data; } } /*`.split(/\b/);
  fc.assert(
    fc.property(fc.subarray(words, { minLength: words.length - 12 }), (kept) => {
      for (const entry of reflectShader(kept.join('')).entryPoints) entry.workgroupSize();
    }),
    { seed: 1, numRuns: 1000 },
  );
});
