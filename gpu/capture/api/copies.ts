import { CommandKind } from '../../../trace/model/kinds.ts';
import { BufferUsage } from '../../device/buffer-usage.ts';
import { stateOf } from '../attached-state.ts';
import { integerOf, rereadableArgument } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { Command } from '../state/command.ts';
import type { Encoder } from '../state/encoder.ts';
import { BufferResource } from '../state/resource.ts';
import { stampBetweenPasses } from '../state/stamps.ts';
import { copiedBytes, copiedView, type Transfer, transferUses } from '../state/transfer.ts';
import { computeNatives } from './compute-passes.ts';

const QUERY_BYTES = 8;

type BufferSide = GPUTexelCopyBufferInfo;
type TextureSide = GPUTexelCopyTextureInfo;

const TRANSFERS: Record<string, (...args: never) => Transfer> = {
  copyBufferToBuffer(source: GPUBuffer, ...rest: unknown[]) {
    // The short form leaves out both offsets.
    const [from, target, to, size] = rest.length < 3 || stateOf(rest[0]) ? [0, rest[0], 0, rest[1]] : rest;
    return {
      source: stateOf(source),
      sourceOffset: integerOf(from),
      target: stateOf(target),
      targetOffset: integerOf(to),
      bytes: integerOf(size, source.size - integerOf(from)),
    };
  },
  clearBuffer: (target: GPUBuffer, offset?: number, size?: number) => ({
    target: stateOf(target),
    targetOffset: integerOf(offset),
    bytes: integerOf(size, target.size - integerOf(offset)),
  }),
  resolveQuerySet: (_: GPUQuerySet, _first: number, count: number, target: GPUBuffer, offset: number) => ({
    target: stateOf(target),
    targetOffset: integerOf(offset),
    bytes: integerOf(count) * QUERY_BYTES,
  }),
  copyBufferToTexture: (from: BufferSide, to: TextureSide, size: GPUExtent3D) => ({
    source: stateOf(from.buffer),
    target: copiedView(to, size),
    bytes: copiedBytes(to, size),
  }),
  copyTextureToBuffer: (from: TextureSide, to: BufferSide, size: GPUExtent3D) => ({
    source: copiedView(from, size),
    target: stateOf(to.buffer),
    bytes: copiedBytes(from, size),
  }),
  copyTextureToTexture: (from: TextureSide, to: TextureSide, size: GPUExtent3D) => ({
    source: copiedView(from, size),
    target: copiedView(to, size),
    bytes: copiedBytes(from, size),
  }),
};

/** A copy out of or into a mappable buffer is how a program uploads or reads back. */
function kindOf(name: string, { source, target }: Transfer): Command['kind'] {
  const usageOf = (side: unknown): number => (side instanceof BufferResource ? side.usage : 0);
  if (name === 'clearBuffer') return CommandKind.clear;
  if (usageOf(target) & BufferUsage.mapRead) return CommandKind.readback;
  return usageOf(source) & BufferUsage.mapWrite ? CommandKind.upload : CommandKind.copy;
}

/** An encoder's commands outside passes. They take no timestamps, so empty passes around them do. */
export function patchCopies(patcher: Patcher): void {
  const natives = computeNatives(patcher);
  const prepareCopy = [
    rereadableArgument(0, 'origin'),
    rereadableArgument(1, 'origin'),
    rereadableArgument(2),
  ];
  for (const [name, transferOf] of Object.entries(TRANSFERS)) {
    patcher.replace(
      'GPUCommandEncoder',
      name,
      (native) =>
        function (this: unknown, ...args: unknown[]) {
          const encoder = stateOf<Encoder>(this);
          if (encoder === undefined) return native.apply(this, args);
          if (name.includes('Texture')) for (const prepare of prepareCopy) prepare(args);
          const pair = encoder.device.canBracket ? encoder.takePair() : undefined;
          if (pair) stampBetweenPasses(natives, encoder, pair, 'beginningOfPassWriteIndex');
          native.apply(this, args);
          if (pair) stampBetweenPasses(natives, encoder, pair, 'endOfPassWriteIndex');

          try {
            const transfer = transferOf(...(args as never));
            const nameText = encoder.device.capture.writer.intern(name);
            const command = new Command(
              kindOf(name, transfer),
              nameText,
              transferUses(transfer),
              transfer.bytes,
            );
            command.pair = pair;
            encoder.add(command);
          } catch (error) {
            patcher.onFault(error);
          }
          return undefined;
        },
    );
  }
}
