import { CommandKind } from '../../../trace/model/kinds.ts';
import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import { stateOf } from '../attached-state.ts';
import { extentOf, rereadableArgument } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { Command } from '../state/command.ts';
import { type Encoder, stampBetweenPasses } from '../state/encoder.ts';
import { Touch } from '../state/footprint.ts';
import { addUse, type BufferResource, type Resource, type ResourceUse } from '../state/resource.ts';
import { texelBytes } from '../state/texture-bytes.ts';
import { computeNatives } from './compute-passes.ts';

const QUERY_BYTES = 8;

/** What a copy moves. An offset is given where every byte from it on is known to be moved. */
export interface Transfer {
  source?: GPUBuffer | GPUTexture;
  sourceOffset?: number;
  target: GPUBuffer | GPUTexture;
  targetOffset?: number;
  bytes: number;
}

export function transferUses({ source, sourceOffset, target, targetOffset, bytes }: Transfer): ResourceUse[] {
  const uses: ResourceUse[] = [];
  const from = stateOf<Resource>(source);
  const to = stateOf<Resource>(target);
  if (from)
    uses.push(
      from.use(Use.copySource, Touch.read, sourceOffset, sourceOffset === undefined ? Infinity : bytes),
    );
  if (!to) return uses;
  const isExact = targetOffset !== undefined;
  addUse(
    uses,
    isExact
      ? to.use(Use.write, Touch.write | Touch.fill, targetOffset, bytes)
      : to.use(Use.write, Touch.write),
  );
  return uses;
}

export function regionBytes({ texture }: GPUTexelCopyTextureInfo, size: GPUExtent3D): number {
  return texelBytes(texture.format, ...extentOf(size));
}

type TextureCopy = [
  GPUTexelCopyTextureInfo & GPUTexelCopyBufferInfo,
  GPUTexelCopyTextureInfo & GPUTexelCopyBufferInfo,
  GPUExtent3D,
];

const TRANSFERS: Record<string, (...args: never) => Transfer> = {
  copyBufferToBuffer(
    source: GPUBuffer,
    ...rest: [GPUBuffer, number?] | [number, GPUBuffer, number, number?]
  ) {
    const [from, target, to, size] = typeof rest[0] === 'object' ? [0, rest[0], 0, rest[1]] : rest;
    const sourceOffset = Number(from);
    const bytes = Number(size ?? source.size - sourceOffset);
    return { source, sourceOffset, target: target as GPUBuffer, targetOffset: Number(to), bytes };
  },
  clearBuffer: (target: GPUBuffer, offset: number = 0, size: number = target.size - Number(offset)) => ({
    target,
    targetOffset: Number(offset),
    bytes: Number(size),
  }),
  resolveQuerySet: (_: GPUQuerySet, _first: number, count: number, target: GPUBuffer, offset: number) => ({
    target,
    targetOffset: Number(offset),
    bytes: count * QUERY_BYTES,
  }),
  copyBufferToTexture: (...[from, to, size]: TextureCopy) => ({
    source: from.buffer,
    target: to.texture,
    bytes: regionBytes(to, size),
  }),
  copyTextureToBuffer: (...[from, to, size]: TextureCopy) => ({
    source: from.texture,
    target: to.buffer,
    bytes: regionBytes(from, size),
  }),
  copyTextureToTexture: (...[from, to, size]: TextureCopy) => ({
    source: from.texture,
    target: to.texture,
    bytes: regionBytes(from, size),
  }),
};

/** A copy out of or into a mappable buffer is how a program uploads or reads back. */
function kindOf(name: string, { source, target }: Transfer): Command['kind'] {
  const usageOf = (object: unknown): number => stateOf<BufferResource>(object)?.usage ?? 0;
  if (name === 'clearBuffer') return CommandKind.clear;
  if (usageOf(target) & BufferUsage.mapRead) return CommandKind.readback;
  return usageOf(source) & BufferUsage.mapWrite ? CommandKind.upload : CommandKind.copy;
}

/** An encoder's commands outside passes. They take no timestamps, so empty passes around them do. */
export function patchCopies(patcher: Patcher): void {
  const natives = computeNatives(patcher);
  const prepareSize = rereadableArgument(2);
  for (const [name, transferOf] of Object.entries(TRANSFERS)) {
    patcher.replace(
      'GPUCommandEncoder',
      name,
      (native) =>
        function (this: unknown, ...args: unknown[]) {
          const encoder = stateOf<Encoder>(this);
          if (encoder === undefined) return native.apply(this, args);
          prepareSize(args);
          const pair = encoder.takePair();
          if (pair) stampBetweenPasses(natives, encoder, pair, 'beginningOfPassWriteIndex');
          native.apply(this, args);
          if (pair) stampBetweenPasses(natives, encoder, pair, 'endOfPassWriteIndex');

          const transfer = transferOf(...(args as never));
          const nameText = encoder.device.capture.writer.intern(name);
          const command = new Command(
            kindOf(name, transfer),
            nameText,
            transferUses(transfer),
            transfer.bytes,
          );
          command.pair = pair;
          return encoder.add(command);
        },
    );
  }
}
