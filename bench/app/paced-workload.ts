// Runs small kernels at a steady rate, and writes down when each group of them had completed.
import { writeFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { createEngine } from 'queuescope';

export interface Completion {
  commands: number;
  atMs: number;
}

export interface Pacing {
  resultPath: string;
  /** The null backend computes and times nothing, but is the only one here that keeps up 100,000 a second. */
  adapter: 'null' | 'auto';
  perSecond: number;
  commands: number;
}

const GROUPS_PER_SECOND = 100;

const { resultPath, adapter, perSecond, commands }: Pacing = JSON.parse(process.env.QUEUESCOPE_BENCH_PACING!);
const engine = await createEngine({ adapter, timing: adapter === 'null' ? 'off' : 'kernel' });
const code = `
  @group(0) @binding(0) var<storage, read_write> total: u32;
  @compute @workgroup_size(1) fn main() { total += 1; }`;
const runs = ['a', 'b', 'c', 'd'].map((name) => ({
  kernel: engine.kernel({ name, code }),
  options: { bindings: [engine.buffer({ bytes: 4, zeroed: false }, { label: name })], workgroups: 1 },
}));
await engine.ready();

const completions: Completion[] = [];
const startMs = Date.now();
for (let done = 0; done < commands;) {
  for (const end = done + perSecond / GROUPS_PER_SECOND; done < end; done++) {
    const { kernel, options } = runs[done % runs.length];
    engine.run(kernel, options);
  }
  await engine.finish();
  completions.push({ commands: done, atMs: Date.now() });
  const aheadMs = startMs + (done / perSecond) * 1000 - Date.now();
  if (aheadMs > 0) await pause(aheadMs);
}
writeFileSync(resultPath, JSON.stringify(completions));
await engine.close();
