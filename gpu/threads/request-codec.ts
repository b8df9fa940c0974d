import { CommandKind } from '../../trace/model/kinds.ts';
import { bytesOf } from '../engine/describe-transfers.ts';
import type { CommandEvent } from '../engine/events.ts';
import type { Kernel } from '../engine/handles.ts';
import { BY_VALUE, NO_EVENTS, Request } from '../engine/request.ts';
import { readRepeat, Repeats } from './messages.ts';
import type { RingReader } from './ring-reader.ts';
import type { RingWriter } from './ring-writer.ts';

/** Writes what `RequestReader` reads, field for field. */
export class RequestWriter {
  private readonly ring: RingWriter;
  private readonly texts = new Repeats<string>();
  private readonly kernels = new Repeats<Kernel>();

  constructor(ring: RingWriter) {
    this.ring = ring;
  }

  text(text: string): void {
    this.texts.write(this.ring, text, text);
  }

  request(request: Request): void {
    const { ring } = this;
    ring.number(request.kind);
    this.text(request.name);
    this.text(request.location);
    ring.number(request.startUs);
    if (request.kernel === null)
      ring.number(request.sourceOffset).number(request.targetOffset).number(request.bytes);
    else {
      this.kernels.write(ring, request.kernel.key, request.kernel);
      ring.number(request.groupsX).number(request.groupsY).number(request.groupsZ);
    }
    ring.number(request.operandCount);
    for (let operand = 0; operand < request.operandCount; operand++) {
      ring.number(request.bufferIds[operand]);
      if (request.bufferIds[operand] === BY_VALUE) ring.bytes(bytesOf(request.values[operand]!));
    }
    ring.number(request.waits.length);
    for (const { sequence, row } of request.waits) ring.number(sequence).number(row);
  }
}

export class RequestReader {
  private readonly ring: RingReader;
  private readonly texts: string[] = [];
  private readonly kernels: Kernel[] = [];
  private readonly reused = new Request();

  constructor(ring: RingReader) {
    this.ring = ring;
  }

  text(): string {
    return readRepeat(this.ring, this.texts);
  }

  request(eventOf: (sequence: number, row: number) => CommandEvent): Request {
    const { ring, reused: request } = this;
    request.begin(ring.number() as Request['kind'], this.text());
    request.location = this.text();
    request.startUs = ring.number();
    if (request.kind === CommandKind.kernel) {
      request.kernel = readRepeat(ring, this.kernels);
      request.groupsX = ring.number();
      request.groupsY = ring.number();
      request.groupsZ = ring.number();
    } else {
      request.sourceOffset = ring.number();
      request.targetOffset = ring.number();
      request.bytes = ring.number();
    }
    for (let left = ring.number(); left > 0; left--) {
      const bufferId = ring.number();
      request.addOperand(bufferId, bufferId === BY_VALUE ? ring.bytes() : null);
    }
    const length = ring.number();
    request.waits =
      length === 0 ? NO_EVENTS : Array.from({ length }, () => eventOf(ring.number(), ring.number()));
    return request;
  }
}
