// What capture adds to a program. Each figure is a median over whole runs, taken in turn under `queuescope record`,
// which writes to disk, and without it. The Node loops give CPU time on Dawn's null backend, where only host time is
// left. The Chromium loops give the CPU time of the page's thread, sending included. The models give wall
// time: tfjs on the null backend, ONNX Runtime on the real adapter, which its profiler needs.
// Name parts to run only those: node, page, models, wgsl.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { reflectShader } from '../gpu/wgsl/reflect.ts';
import { runBare, runCaptured } from '../test/capture/support/run-program.ts';
import type { TimingMode } from '../trace/model/notes.ts';
import { pageThreadUs } from './capture/page-thread.ts';
import { elapsedMs, medians, printFigure } from './harness.ts';

const ROUNDS = 3;
const MODEL_ROUNDS = 5;

function measured(file: string, argument: object, timing?: TimingMode): () => Promise<number> {
  const program = { path: `test/capture/programs/${file}.mjs`, host: 'node' as const, argument };
  return async () => (timing ? (await runCaptured(program, timing)).result : runBare(program));
}

function loop(name: string, dispatches: number, timing?: TimingMode): () => Promise<number> {
  return measured('dispatch-loop', { loop: name, dispatches }, timing);
}

const parts: Record<string, () => Promise<void>> = {
  async node() {
    const cases = [
      ['Untimed dispatch, 100 a pass', loop('kept', 400_000, 'off'), 'bare loop', loop('kept', 400_000)],
      [
        'Untimed dispatch with a new bind group and a submit',
        loop('remade', 40_000, 'off'),
        'bare loop',
        loop('remade', 40_000),
      ],
      [
        'Dispatch timed per kernel',
        loop('kept', 120_000, 'kernel'),
        'a timed pass each, by hand',
        loop('timedByHand', 120_000),
      ],
    ] as const;
    for (const [name, captured, peerName, bare] of cases) {
      const [ours, value] = await medians(ROUNDS, captured, bare);
      printFigure({ name: `${name}, Node`, ours, unit: 'µs', peer: { name: peerName, value }, atMost: 1.6 });
    }
  },

  async page() {
    const cases = [
      ['kept', '100 a pass', 24_000],
      ['remade', 'with a new bind group and a submit', 8000],
    ] as const;
    for (const [name, title, dispatches] of cases) {
      const contenders = ([undefined, 'off', 'kernel'] as const).map(
        (timing) => () => pageThreadUs(name, dispatches, timing),
      );
      const [bare, untimed, timed] = await medians(ROUNDS, ...contenders);
      printFigure({
        name: `JS added to a dispatch, ${title}, untimed, Chromium`,
        ours: untimed - bare,
        unit: 'µs',
        atMost: 4,
      });
      printFigure({
        name: `JS added to a dispatch, ${title}, timed, Chromium`,
        ours: timed - bare,
        unit: 'µs',
        atMost: 4,
      });
    }
  },

  async models() {
    for (const name of ['tfjs', 'ort-jsep', 'ort-native']) {
      const [bare, captured, profiled] = await medians(
        MODEL_ROUNDS,
        measured('model-steps', { name }),
        measured('model-steps', { name }, 'kernel'),
        measured('model-steps', { name, isProfiled: true }),
      );
      printFigure({
        name: `Added to a step of ${name} (${Math.round(bare)} µs), timed per kernel`,
        ours: captured - bare,
        unit: 'µs',
        peer: { name: 'its own profiling mode', value: profiled - bare },
        // A difference below zero is the machine's noise, and no verdict can rest on it.
        atMost: captured > bare && profiled > bare ? 0.5 : undefined,
      });
    }
  },

  async wgsl() {
    const program = {
      path: 'test/capture/programs/model.mjs',
      host: 'node',
      argument: { name: 'tfjs' },
    } as const;
    const { programs, strings } = (await runCaptured(program)).trace;
    const shaders = Array.from(programs.code.subarray(0, programs.count), (id) => strings[id]);
    const [ours, value] = await medians(
      9,
      () => elapsedMs(() => shaders.map(reflectShader)),
      () => elapsedMs(() => shaders.map((code) => new WgslReflect(code))),
    );
    printFigure({
      name: `Reflecting a tfjs model's ${shaders.length} shaders`,
      ours,
      unit: 'ms',
      peer: { name: 'wgsl_reflect', value },
    });
  },
};

const asked = process.argv.slice(2);
for (const name of asked.length > 0 ? asked : Object.keys(parts)) await parts[name]();
