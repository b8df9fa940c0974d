import { isAnyArrayBuffer } from 'node:util/types';
import { CommandKind } from '../../trace/model/kinds.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { checkOptions } from './check-options.ts';
import type { CopyOptions, EngineBuffer, HostData, RangeOptions } from './handles.ts';
import { BY_VALUE, type Request } from './request.ts';

const WRITE_OPTIONS = ['offset', 'waitFor'];
const RANGE_OPTIONS = ['offset', 'bytes', 'waitFor'];
const COPY_OPTIONS = ['sourceOffset', 'targetOffset', 'bytes', 'waitFor'];

export function describeUpload(
  request: Request,
  target: EngineBuffer,
  data: HostData,
  options: RangeOptions,
): void {
  checkOptions('write', options, WRITE_OPTIONS);
  const { offset = 0 } = options;
  if (!isHostData(data)) throw new UserError('write needs a typed array or an ArrayBuffer.');
  begin(request, CommandKind.upload, 'upload', target);
  request.bytes = checkWrittenRange('write', target, offset, data.byteLength);
  request.targetOffset = offset;
  request.addOperand(BY_VALUE, ArrayBuffer.isView(data) ? data : bytesOf(data));
  request.addOperand(target.id);
}

export function describeCopy(
  request: Request,
  source: EngineBuffer,
  target: EngineBuffer,
  options: CopyOptions,
): void {
  checkOptions('copy', options, COPY_OPTIONS);
  const { sourceOffset = 0, targetOffset = 0, bytes } = options;
  checkBuffer(source, 'copy');
  begin(request, CommandKind.copy, 'copy', target);
  if (source.id === target.id) throw new UserError(`WebGPU cannot copy ${nameOf(source)} onto itself.`);
  const length = checkRange('copy', source, sourceOffset, bytes);
  request.bytes = checkWrittenRange('copy', target, targetOffset, length);
  request.sourceOffset = sourceOffset;
  request.targetOffset = targetOffset;
  request.addOperand(source.id);
  request.addOperand(target.id);
}

export function describeClear(request: Request, target: EngineBuffer, options: RangeOptions): void {
  checkOptions('clear', options, RANGE_OPTIONS);
  begin(request, CommandKind.clear, 'clear', target);
  request.targetOffset = options.offset ?? 0;
  request.bytes = checkWrittenRange('clear', target, request.targetOffset, options.bytes);
  request.addOperand(target.id);
}

export function describeReadback(request: Request, source: EngineBuffer, options: RangeOptions): void {
  checkOptions('read', options, RANGE_OPTIONS);
  begin(request, CommandKind.readback, 'readback', source);
  request.sourceOffset = options.offset ?? 0;
  request.bytes = checkRange('read', source, request.sourceOffset, options.bytes);
  request.addOperand(source.id);
}

function begin(request: Request, kind: Request['kind'], verb: string, buffer: EngineBuffer): void {
  checkBuffer(buffer, `The ${verb}`);
  request.begin(kind, buffer.label === '' ? verb : `${verb} ${buffer.label}`);
}

function checkRange(
  call: string,
  buffer: EngineBuffer,
  offset: number,
  bytes = buffer.bytes - offset,
): number {
  if (!isByteCount(offset) || !isByteCount(bytes) || offset + bytes > buffer.bytes) {
    throw new UserError(
      `Cannot ${call} ${bytes} bytes at offset ${offset} of ${nameOf(buffer)}, which has ${buffer.bytes}.`,
    );
  }
  if (offset % 4 !== 0)
    throw new UserError(`Cannot ${call} at offset ${offset}: it must be a multiple of 4.`);
  return bytes;
}

/** Whole words are written, so only the buffer's padding may follow an odd length. */
function checkWrittenRange(call: string, buffer: EngineBuffer, offset: number, bytes?: number): number {
  const length = checkRange(call, buffer, offset, bytes);
  if (length % 4 !== 0 && offset + length !== buffer.bytes) {
    throw new UserError(
      `Cannot ${call} ${length} bytes: it must be a multiple of 4, or reach the buffer's end.`,
    );
  }
  return length;
}

export function checkBuffer(buffer: EngineBuffer, user: string): void {
  if (typeof buffer?.id !== 'number') throw new UserError(`${user} needs a buffer from engine.buffer().`);
}

export function isByteCount(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

export function isHostData(value: unknown): value is HostData {
  // Sizes are the common case, and the last test is a call into Node.
  return (
    ArrayBuffer.isView(value) || ((value as HostData)?.byteLength !== undefined && isAnyArrayBuffer(value))
  );
}

export function bytesOf(data: HostData): Uint8Array {
  return ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
}

export function nameOf({ label }: EngineBuffer): string {
  return label === '' ? 'a buffer' : `buffer "${label}"`;
}
