// Each operator beside tfjs-webgpu's, in one process and taking turns, with recording on and GPU timing off.
// A round enqueues calls, disposes of their results and waits for the device; a figure is the median of warm rounds.
// - Host time: small inputs on Dawn's null backend, which validates but computes nothing.
// - Time on the adapter: small, large and odd inputs. tfjs has no sum pooling, so its average stands in.
// To run only some: npm run build && npx tsx bench/operators.bench.ts 'conv|pool'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openAdapter } from '../gpu/device/open-adapter.ts';
import { nodeEntry } from '../main/package-paths.ts';
import { RunVariable } from '../trace/recording/run-environment.ts';
import { elapsedMs, medians, printFigure } from './harness.ts';
import { type Case, cases } from './operators/cases.ts';
import { type Contender, inputValues, ours, startPeer } from './operators/contenders.ts';

interface Setting {
  title: string;
  size: 'small' | 'large' | 'odd';
  calls: number;
  rounds: number;
  /** Of the peer's time, unless the case asks for less. */
  atMost: number;
}

const HOST: Setting[] = [{ title: 'host time', size: 'small', calls: 1000, rounds: 24, atMost: 0.25 }];
const DEVICE: Setting[] = [
  { title: 'small', size: 'small', calls: 30, rounds: 15, atMost: 1 },
  { title: 'large', size: 'large', calls: 1, rounds: 5, atMost: 1 },
  { title: 'odd', size: 'odd', calls: 1, rounds: 5, atMost: 1 },
];

// Not under `queuescope record`, which would capture tfjs too and slow it down.
const folder = mkdtempSync(join(tmpdir(), 'queuescope-bench-'));
const recording = join(folder, 'operators.qscope');
writeFileSync(recording, '');
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
Object.assign(process.env, { [RunVariable.recording]: recording, [RunVariable.timing]: 'off' });
const built: typeof import('../gpu/index.ts') = await import(pathToFileURL(nodeEntry('index')).href);

async function microsecondsPerCall(contender: Contender, calls: number): Promise<number> {
  const roundMs = await elapsedMs(() => {
    for (let call = 0; call < calls; call++) contender.call();
    return contender.finish();
  });
  return (1000 * roundMs) / calls;
}

async function compare(test: Case, setting: Setting, contenders: Contender[]): Promise<void> {
  const rounds = contenders.map((contender) => () => microsecondsPerCall(contender, setting.calls));
  await medians(Math.floor(setting.rounds / 3), ...rounds);
  const [oursUs, peerUs] = await medians(setting.rounds, ...rounds);
  printFigure({
    name: `${test.name}: ${setting.title} (${test[setting.size][0].join('×')})`,
    ours: oursUs,
    unit: 'µs',
    peer: { name: 'tfjs-webgpu', value: peerUs },
    atMost: Math.min(setting.atMost, test.atMost ?? 1),
  });
  for (const contender of contenders) contender.dispose();
}

const chosen = cases.filter(({ name }) => new RegExp(process.argv[2] ?? '').test(name));
for (const [adapter, settings] of [
  ['null', HOST],
  ['auto', DEVICE],
] as const) {
  const engine = await built.createEngine({ adapter });
  const ops = built.createOperators(engine);
  const peer = await startPeer((await openAdapter(adapter)).gpu);
  for (const test of chosen) {
    for (const setting of settings) {
      const shapes = test[setting.size];
      const values = inputValues(shapes, test.zeros);
      await compare(test, setting, [ours(engine, ops, test, shapes, values), peer(test, shapes, values)]);
    }
  }
  await engine.close();
}
// tfjs's device keeps the event loop alive.
process.exit();
