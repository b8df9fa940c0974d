import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  Avoidable,
  CacheEventKind,
  CommandFlag,
  CommandKind,
  EdgeReason,
  TrackKind,
} from '../../trace/model/kinds.ts';
import { encodeFileHeader, encodeFrame } from '../../trace/recording/frames.ts';
import { TraceWriter } from '../../trace/recording/trace-writer.ts';
import { scratchFolder } from '../support/environment.ts';

/** It must stay text in the page and in a spreadsheet. */
export const ODD_NAME = '=SUM(A1)\t<b>bold</b>';

/**
 * Ten steps, 1 ms apart. Each uploads 4 KiB in 20 µs, then runs conv, relu (50 µs) and ODD_NAME (100 µs), each behind
 * a barrier. It cycles three keys through a cache of two, at 30 µs a miss, and looks one key up in another cache.
 * `thrashed` names more caches like the first.
 */
export function writeSample({ name = 'sample.qscope', convUs = 300, thrashed = [] as string[] } = {}) {
  const folder = scratchFolder();
  const script = join(folder, 'model.mjs');
  writeFileSync(script, 'const a = 1;\nconst pipelines = cache(2);\nconv(input);\n');
  const frames = [encodeFileHeader()];
  const writer = new TraceWriter((batch) => frames.push(encodeFrame(batch)));
  const text = (value: string) => writer.intern(value);
  const adapter = { name: 'SwiftShader', backend: 'vulkan', software: true } as const;
  writer.note({
    type: 'info',
    info: {
      title: 'model.mjs',
      producer: 'Sample',
      runtime: 'webgpu',
      adapter,
      timing: 'kernel',
      barriers: 'modelled',
      dependencies: 'complete',
    },
  });
  for (const [name, capacity] of [
    ['pipelines', 2],
    ['groups', 8],
    ...thrashed.map((name) => [name, 2] as const),
  ] as const) {
    writer.note({ type: 'cache', name, capacity, policy: 'lru', perThread: false, holds: 'other' });
  }
  const thread = writer.addTrack(TrackKind.thread, 'Main', 'Host');
  const track = writer.addTrack(TrackKind.queue, 'Queue', 'GPU');
  const [input, features] = ['input', 'features'].map((label) =>
    writer.resources.append({ label: text(label) }),
  );
  writer.allocations.append({
    resource: features,
    timeUs: 0,
    deltaBytes: 2 ** 20,
    location: text(`${script}:1`),
  });
  writer.allocations.append({ resource: input, timeUs: 1, deltaBytes: 2 ** 19 });
  const program = writer.programs.append({
    code: text('@compute @workgroup_size(64)\nfn main() { let x: f32 = 1.0; } // done'),
    entryPoint: text('main'),
    localX: 64,
    localY: 1,
    localZ: 1,
  });

  for (let step = 0; step < 10; step++) {
    const at = step * 1000;
    const lookUp = (cache: string, key: string, isHit: boolean, timeUs: number) =>
      writer.cacheEvents.append({
        cache: text(cache),
        key: text(key),
        kind: isHit ? CacheEventKind.hit : CacheEventKind.miss,
        thread,
        timeUs,
        costUs: isHit ? 0 : 30,
        location: text(`${script}:2`),
      });
    for (const cache of ['pipelines', ...thrashed]) {
      for (const index of [0, 1, 2]) {
        const timeUs = at + 2 + index * 30;
        lookUp(cache, `shape ${index}`, false, timeUs);
        const eviction = { cache: text(cache), key: text(`shape ${(index + 1) % 3}`), thread, timeUs };
        if (step > 0 || index === 2)
          writer.cacheEvents.append({ ...eviction, kind: CacheEventKind.eviction });
      }
    }
    lookUp('groups', 'only', step > 0, at + 95);
    const add = (name: string, startUs: number, durationUs: number, rest: object) =>
      writer.commands.append({
        track,
        thread,
        name: text(name),
        stamp: writer.commands.count + 1,
        enqueueUs: at + 99,
        startUs: at + startUs,
        durationUs,
        ...rest,
      });
    const addKernel = (name: string, startUs: number, durationUs: number, edge: object, rest = {}) => {
      const to = add(name, startUs, durationUs, { flags: CommandFlag.barrier, ...rest });
      writer.edges.append({
        from: to - 1,
        to,
        reason: EdgeReason.readAfterWrite,
        resource: features,
        ...edge,
      });
    };
    add('upload input', 100, 20, { kind: CommandKind.upload, bytes: 4096 });
    addKernel(
      'conv',
      200,
      convUs,
      { resource: input },
      { program, groupsX: 8, groupsY: 2, groupsZ: 1, location: text(`${script}:3`) },
    );
    addKernel('relu', 520, 50, {});
    addKernel(ODD_NAME, 600, 100, { avoidable: Avoidable.neverWritten });
  }
  writer.allocations.append({ resource: input, timeUs: 9700, deltaBytes: -(2 ** 19) });
  writer.note({ type: 'end', exitCode: 0 });
  writer.flush();
  const path = join(folder, name);
  writeFileSync(path, Buffer.concat(frames));
  return path;
}

export function writeScratch(name: string, contents: string | Uint8Array) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, contents);
  return path;
}

/** One line of oneDNN's verbose output. */
export const oneDnnLine = (primitive: string, ms: number) =>
  `onednn_verbose,exec,cpu,${primitive},jit:avx2,forward_inference,src_f32::blocked:ab:f0,,,mb1ic8,${ms}\n`;
