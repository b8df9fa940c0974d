// What capture adds to a program, which is run in turn with capture and without it. The Node loops give CPU time on
// Dawn's null backend, where only host time is left, over whole runs of `queuescope record`, which writes to disk. The
// Chromium loops give the CPU time of the page's thread, sending included. The models give wall time: tfjs on the
// null backend, ONNX Runtime on the real adapter, which its profiler needs.
// Name parts to run only those: node, page, tfjs, ort-jsep, ort-native, wgsl.
import { WgslReflect } from 'wgsl_reflect/wgsl_reflect.module.js';
import { reflectShader } from '../gpu/wgsl/reflect.ts';
import { runBare, runCaptured } from '../test/capture/support/run-program.ts';
import type { TimingMode } from '../trace/model/notes.ts';
import { startModel } from './capture/model-steps.ts';
import { startPageLoop } from './capture/page-thread.ts';
import { addedInTurns } from './capture/turns.ts';
import { elapsedMs, median, medians, printFigure } from './harness.ts';

const ROUNDS = 3;
const PAGE_ROUNDS = 9;
/** Two processes of one model can differ by more than capture adds, so each is launched several times. */
const MODEL_LAUNCHES = 7;
const MODEL_ROUNDS = 12;

function loop(name: string, dispatches: number, timing?: TimingMode): () => Promise<number> {
  const argument = { loop: name, dispatches };
  const program = { path: 'test/capture/programs/dispatch-loop.mjs', host: 'node', argument } as const;
  return async () => (timing ? (await runCaptured(program, timing)).result : runBare(program));
}

function rangeOf(valuesUs: number[]): string {
  return `${Math.round(Math.min(...valuesUs))} to ${Math.round(Math.max(...valuesUs))} µs`;
}

async function model(name: string): Promise<void> {
  const starts = (['bare', 'captured', 'profiled'] as const).map((mode) => () => startModel(name, mode));
  const launches: number[][] = [];
  while (launches.length < MODEL_LAUNCHES) launches.push(await addedInTurns(MODEL_ROUNDS, ...starts));
  const [bare, captured, profiled] = starts.map((_, index) => launches.map((launch) => launch[index]));
  const [ours, value] = [median(captured), median(profiled)];
  printFigure({
    name: `Added to a step of ${name} (${Math.round(median(bare))} µs), timed per kernel (${rangeOf(captured)})`,
    ours,
    unit: 'µs',
    peer: { name: `its own profiling mode, ${rangeOf(profiled)}`, value },
    // A difference below zero is the machine's noise, and no verdict can rest on it.
    atMost: ours > 0 && value > 0 ? 0.5 : undefined,
  });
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
      const starts = ([undefined, 'off', 'kernel'] as const).map(
        (timing) => () => startPageLoop(name, dispatches, timing),
      );
      const [, untimed, timed] = await addedInTurns(PAGE_ROUNDS, ...starts);
      for (const [timing, ours] of Object.entries({ untimed, timed })) {
        printFigure({
          name: `JS added to a dispatch, ${title}, ${timing}, Chromium`,
          ours,
          unit: 'µs',
          atMost: 4,
        });
      }
    }
  },

  ...Object.fromEntries(['tfjs', 'ort-jsep', 'ort-native'].map((name) => [name, () => model(name)])),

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
