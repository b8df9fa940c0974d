import { TrackKind } from '../../model/kinds.ts';
import type { LogOutput } from '../log-output.ts';

interface Queue {
  track: number;
  isInOrder: boolean;
  /** The commands that a `clFinish` would wait for. */
  unfinished: number[];
}

/** A call log's command queues, by handle. */
export class Queues {
  private readonly output: LogOutput;
  private readonly byHandle = new Map<number, Queue>();
  private count = 0;
  private hasOutOfOrder = false;

  constructor(output: LogOutput) {
    this.output = output;
  }

  /** `call` is the line that asked for the queue. It is empty in an excerpt that lacks it. */
  create(handle: number, call: string): Queue {
    const isOutOfOrder = call.includes('OUT_OF_ORDER');
    const isInOrder = call !== '' && !isOutOfOrder;
    const name = `Queue ${++this.count}${isOutOfOrder ? ' (out of order)' : isInOrder ? ' (in order)' : ''}`;
    const device = /device = (.{1,200}?) \((?:CL_|0x|[\dA-F]+\))/.exec(call)?.[1] ?? 'OpenCL device';
    const queue = {
      track: this.output.writer.addTrack(TrackKind.queue, name, device),
      isInOrder,
      unfinished: [],
    };
    this.byHandle.set(handle, queue);
    this.hasOutOfOrder ||= isOutOfOrder;
    if (call !== '') this.output.info({ order: this.hasOutOfOrder ? 'out-of-order' : 'in-order' });
    return queue;
  }

  /** Returns the queue's track. */
  enqueue(handle: number, command: number): number {
    const { track, isInOrder, unfinished } = this.byHandle.get(handle) ?? this.create(handle, '');
    unfinished[isInOrder ? 0 : unfinished.length] = command;
    return track;
  }

  /** Returns the commands waited for. */
  finish(handle: number): number[] {
    return this.byHandle.get(handle)?.unfinished.splice(0) ?? [];
  }
}
