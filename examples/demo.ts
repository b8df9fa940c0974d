// Photo enhancer
// Sharpens and equalizes a stream of pictures whose size keeps changing, and checks each against the CPU.
// Three branches of kernels meet in one. Watch the barriers, the compiles for each new size, and a cache
// that is one entry too small.
import { createEngine, type EngineBuffer, type Kernel } from 'queuescope';

const WIDTHS = [256, 384, 192, 320, 448];
const PICTURES = 1200;

const engine = await createEngine({ order: 'out-of-order' });

/** A kernel that runs `body` for each pixel. The width is a constant, so each size compiles anew. */
function pixelKernel(name: string, width: number, inputs: string[], body: string, output = 'i32'): Kernel {
  const code = `
    override width: i32;
    ${inputs.map((input, at) => `@group(0) @binding(${at}) var<storage> ${input}: array<i32>;`).join('\n    ')}
    @group(0) @binding(${inputs.length}) var<storage, read_write> out: array<${output}>;

    fn at(x: i32, y: i32) -> i32 { return clamp(y, 0, width - 1) * width + clamp(x, 0, width - 1); }

    @compute @workgroup_size(16, 8)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      let x = i32(id.x);
      let y = i32(id.y);
      let i = at(x, y);
      ${body}
    }`;
  return engine.kernel({ name, code, constants: { width } });
}

const STAGES = {
  blurRows: [['a'], 'out[i] = (a[at(x - 1, y)] + 2 * a[i] + a[at(x + 1, y)]) / 4;'],
  blurColumns: [['a'], 'out[i] = (a[at(x, y - 1)] + 2 * a[i] + a[at(x, y + 1)]) / 4;'],
  edges: [['a'], 'out[i] = abs(a[at(x + 1, y)] - a[at(x - 1, y)]) + abs(a[at(x, y + 1)] - a[at(x, y - 1)]);'],
  vignette: [[], 'out[i] = 256 - 64 * (abs(2 * x - width) + abs(2 * y - width)) / width;'],
  blend: [
    ['a', 'blurred', 'edges', 'curve', 'shade'],
    'out[i] = (curve[a[i]] + select(0, a[i] - blurred[i], edges[i] > 16)) * shade[i] / 256;',
  ],
} satisfies Record<string, [inputs: string[], body: string]>;

function stage(name: keyof typeof STAGES, width: number, ...inputs: EngineBuffer[]): EngineBuffer {
  const output = engine.buffer({ bytes: 4 * width * width, zeroed: false }, { label: name });
  const kernel = pixelKernel(name, width, STAGES[name][0], STAGES[name][1]);
  engine.run(kernel, { bindings: [...inputs, output], workgroups: [width / 16, width / 8] });
  return output;
}

const toneCurve = engine.kernel({
  name: 'toneCurve',
  code: `
    @group(0) @binding(0) var<storage> counts: array<i32, 256>;
    @group(0) @binding(1) var<uniform> pixels: i32;
    @group(0) @binding(2) var<storage, read_write> curve: array<i32, 256>;

    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3u) {
      var darker = 0;
      for (var level = 0u; level <= id.x; level++) { darker += counts[level]; }
      curve[id.x] = darker * 255 / pixels;
    }`,
});

// Five sizes come round, and it has room for four.
const vignettes = engine.threadLocalCache<EngineBuffer>({ name: 'vignettes', capacity: 4 });

function enhance(pixels: Int32Array, width: number): Promise<ArrayBuffer> {
  const picture = engine.buffer(pixels, { label: 'picture' });
  const counts = engine.buffer({ bytes: 1024 }, { label: 'histogram' });
  const curve = engine.buffer({ bytes: 1024, zeroed: false }, { label: 'curve' });
  const shade = vignettes.getOrAdd(`${width}x${width}`, () => stage('vignette', width));

  const rows = stage('blurRows', width, picture);
  const blurred = stage('blurColumns', width, rows);
  const edges = stage('edges', width, picture);
  const histogram = pixelKernel('histogram', width, ['a'], 'atomicAdd(&out[a[i]], 1);', 'atomic<i32>');
  engine.run(histogram, { bindings: [picture, counts], workgroups: [width / 16, width / 8] });
  engine.run(toneCurve, { bindings: [counts, Int32Array.of(pixels.length), curve], workgroups: 4 });
  const result = stage('blend', width, picture, blurred, edges, curve, shade);

  const read = engine.read(result);
  for (const buffer of [picture, counts, curve, rows, blurred, edges, result]) engine.release(buffer);
  return read;
}

function paint(width: number, seed: number): Int32Array {
  return new Int32Array(width * width).map((_, i) => 40 + ((((i % width) + seed) ^ (i / width)) % 160));
}

/** Works out every 101st pixel on the CPU. */
function check(pixels: Int32Array, width: number, result: Int32Array): void {
  const clamp = (value: number): number => Math.min(Math.max(value, 0), width - 1);
  const a = (x: number, y: number): number => pixels[clamp(y) * width + clamp(x)];
  const rowBlur = (x: number, y: number): number => (a(x - 1, y) + 2 * a(x, y) + a(x + 1, y)) >> 2;
  const darker = new Int32Array(256);
  for (const level of pixels) darker[level]++;
  for (let level = 1; level < 256; level++) darker[level] += darker[level - 1];
  for (let i = 0; i < pixels.length; i += 101) {
    const [x, y] = [i % width, Math.floor(i / width)];
    const blurred = (rowBlur(x, y - 1) + 2 * rowBlur(x, y) + rowBlur(x, y + 1)) >> 2;
    const edge = Math.abs(a(x + 1, y) - a(x - 1, y)) + Math.abs(a(x, y + 1) - a(x, y - 1));
    const shade = 256 - Math.floor((64 * (Math.abs(2 * x - width) + Math.abs(2 * y - width))) / width);
    const tone =
      Math.floor((darker[pixels[i]] * 255) / pixels.length) + (edge > 16 ? pixels[i] - blurred : 0);
    const expected = Math.trunc((tone * shade) / 256);
    if (result[i] !== expected) throw new Error(`Pixel ${x}, ${y} is ${result[i]}, not ${expected}.`);
  }
}

for (let index = 0; index < PICTURES; index++) {
  // A new size joins every 100 pictures.
  const width = WIDTHS[index % Math.min(WIDTHS.length, 1 + Math.floor(index / 100))];
  await engine.span('picture', async () => {
    const pixels = engine.span('paint', () => paint(width, index));
    const result = new Int32Array(await engine.span('enhance', () => enhance(pixels, width)));
    engine.span('check', () => check(pixels, width, result));
  });
  if ((index + 1) % 200 === 0) console.log(`${index + 1} pictures match the CPU's.`);
}
await engine.close();
