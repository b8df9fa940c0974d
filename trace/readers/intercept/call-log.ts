import { CommandFlag, CommandKind, EdgeReason, type KindOf, NO_ROW, TrackKind } from '../../model/kinds.ts';
import { UserError } from '../../model/user-error.ts';
import { addEdges, addFlush, addWait } from '../dependencies.ts';
import { LineReader } from '../line-reader.ts';
import type { LogFormat } from '../log-format.ts';
import type { LogOutput } from '../log-output.ts';
import { NumberMap } from '../number-map.ts';
import { TextMemo } from '../text-memo.ts';
import { type KernelShape, kernelShape, numbersIn, setShape } from '../work-sizes.ts';
import { isBarrierCall, kindOfEnqueue } from './enqueue-kinds.ts';
import type { RunTiming } from './run-timing.ts';

export const callLogFormat: LogFormat = {
  id: 'opencl-intercept',
  title: 'OpenCL Intercept Layer call logs',
  signature: />>>> (?:Time: \d{1,20} )?(?:TID = \d{1,20} )?(?:TNum = \d{1,20} )?cl[A-Z]/,
  createReader: (output) => new CallLogReader(output, null),
};

/** The direction, the thread if it is logged, the function, and the kernel's name if there is one. */
const CALL =
  /(>>>>|<<<<) (?:Time: \d+ )?((?:TID = \d+ )?(?:TNum = \d+ )?)(cl[A-Z]\w+)(?:\( (.{1,4000}?) \)(?=[:;]|$))?/;
const QUEUE = /queue = (\w+)/;
const RANGES = /global_work_size = <[^>]{0,80}>, local_work_size = <[^>]{0,80}>/;
const EVENT_LIST = /event_(?:wait_)?list = \( size = (\d+) \)(?:\[ ([^\]]*)\])?/;

interface Call {
  name: string;
  nameId: number;
  /** Null unless it enqueues a command. */
  kind: KindOf<typeof CommandKind> | null;
  isBarrier: boolean;
  /** What each thread's call that has not returned yet made: a command, or the text of a queue's properties. */
  open: Map<string, number | string>;
}

export class CallLogReader extends LineReader {
  private readonly timing: RunTiming | null;
  private readonly calls = new TextMemo((name) => this.callNamed(name));
  private readonly shapes = new TextMemo((text) => this.shapeOf(text));
  /** By handle, which is an address and so comes back: each holds its latest creation. */
  private readonly commandsByEvent = new NumberMap();
  private readonly tracksByQueue = new NumberMap();
  /** By track, the commands that a `clFinish` would wait for. */
  private readonly unfinished: number[][] = [];
  private readonly isOutOfOrder: boolean[] = [];
  private queueCount = 0;
  private enqueueCounter = 0;
  private lastCallReturned = true;
  private callsOverlap = false;

  constructor(output: LogOutput, timing: RunTiming | null) {
    super(output);
    this.timing = timing;
  }

  protected readLine(text: string): void {
    const match = CALL.exec(text);
    if (match === null) {
      if (/^\s*(?:>>>>|<<<<) /.test(text)) this.damaged('names no OpenCL call');
      else this.checkNotCutIn(text, ['>>>>', '<<<<']);
      return;
    }
    const call = this.calls.get(match[3]);
    this.lastCallReturned = match[1] === '<<<<';
    // An unended call may have lost its wait list.
    if (this.isUnended && !(this.lastCallReturned && / -> \S/.test(text))) this.damaged('');
    else if (this.lastCallReturned) this.readReturn(text, call, match[2]);
    else if (call.kind !== null) this.readEnqueue(text, call, match[2], match[4]);
    else this.readOtherCall(text, call, match[2]);
  }

  protected conclude(): void {
    const { output } = this;
    this.describe();
    if (!this.lastCallReturned)
      output.cut(this.line, 'The log ends inside a call: it is cut short, or the program stopped there.');
    if (this.timing === null) {
      output.lack(
        'times',
        'A call log has no device times. Record with ChromePerformanceTiming=1 too, and open clintercept_trace.json together with this log.',
      );
    }
    output.lack(
      'dependencies',
      'Edges are the wait lists. The order that barriers and in-order queues add is not drawn as edges.',
    );
    if (this.callsOverlap) {
      output.lack(
        'dependencies',
        'Calls of several threads overlap, so an event may be bound to the wrong command. Set CallLoggingThreadId=1.',
      );
    }
  }

  private describe(): void {
    const isTimed = this.timing !== null;
    this.output.info({
      format: 'opencl-intercept',
      producer: 'OpenCL Intercept Layer',
      runtime: 'opencl',
      order: this.isOutOfOrder.includes(true)
        ? 'out-of-order'
        : this.isOutOfOrder.includes(false)
          ? 'in-order'
          : null,
      timing: isTimed ? 'kernel' : 'off',
      barriers: 'logged',
      dependencies: 'partial',
    });
  }

  private callNamed(name: string): Call {
    const kind = name.startsWith('clEnqueue') ? kindOfEnqueue(name) : null;
    const nameId = kind === null ? 0 : this.output.writer.intern(name);
    return { name, nameId, kind, isBarrier: isBarrierCall(name), open: new Map() };
  }

  /** `text` is the ranges, a line feed, and the kernel's name. */
  private shapeOf(text: string): KernelShape {
    const [ranges, name] = text.split('\n');
    const [global = '', local = ''] = ranges.split('>,');
    return kernelShape(this.output.writer, name, numbersIn(global), numbersIn(local));
  }

  private readEnqueue(text: string, call: Call, thread: string, kernel: string | undefined): void {
    const counterAt = text.lastIndexOf('; EnqueueCounter: ');
    const counter = counterAt < 0 ? this.enqueueCounter : Number(text.slice(counterAt + 18));
    this.enqueueCounter = counter + 1;
    const queue = QUEUE.exec(text);
    const ranges = call.name === 'clEnqueueNDRangeKernel' ? RANGES.exec(text)?.[0] : '';
    const sources = this.commandsListed(text);
    this.callsOverlap ||= thread === '' && call.open.has(thread);
    call.open.delete(thread);
    if (sources === null || ranges === undefined || (queue === null && !text.includes('queues'))) {
      return this.damaged('lacks a queue, a work size or part of its wait list');
    }

    const { writer } = this.output;
    const track = this.trackOf(queue?.[1] ?? '0');
    const row = writer.commands.count;
    const slot = writer.commands.add();
    const { columns } = writer.commands;
    columns.track[slot] = track;
    columns.kind[slot] = call.kind!;
    columns.flags[slot] = call.isBarrier ? CommandFlag.barrier : 0;
    columns.textOffset[slot] = this.textOffset;
    if (kernel !== undefined) {
      setShape(writer, slot, this.shapes.get(`${ranges}\n${kernel}`));
    } else {
      columns.name[slot] = call.nameId;
      columns.bytes[slot] = Number(/, (?:cb|size) = (\d+)/.exec(text)?.[1] ?? NaN);
    }
    addEdges(writer, sources, EdgeReason.explicit);
    if (this.timing?.apply(counter, slot, kernel ?? call.name) === false) {
      throw new UserError(
        `The call log and the trace are not from the same run: they differ at enqueue ${counter} (line ${this.line} of the log).`,
      );
    }
    call.open.set(thread, row);
    if (this.isOutOfOrder[track]) this.unfinished[track].push(row);
    else this.unfinished[track] = [row];
    if (kernel === undefined && text.includes(', blocking'))
      addWait(writer, [row], this.timing?.spanOfEnqueue(counter));
  }

  private readOtherCall(text: string, { name, open }: Call, thread: string): void {
    const { writer } = this.output;
    if (name === 'clFlush') {
      addFlush(writer, this.timing?.nextSpanOf(name));
    } else if (name === 'clFinish') {
      const track = this.trackOf(QUEUE.exec(text)?.[1] ?? '0');
      addWait(writer, this.unfinished[track].splice(0), this.timing?.nextSpanOf(name));
    } else if (name === 'clWaitForEvents') {
      addWait(writer, this.commandsListed(text) ?? [], this.timing?.nextSpanOf(name));
    } else if (name.startsWith('clCreateCommandQueue')) {
      open.set(thread, text);
    }
  }

  private readReturn(text: string, { name, open }: Call, thread: string): void {
    if (!text.includes(' -> ')) this.damaged('has no result');
    const made = open.get(thread);
    open.delete(thread);
    if (typeof made === 'string' || name === 'clCreateUserEvent') {
      const handle = /returned (\w+)/.exec(text)?.[1];
      if (handle === undefined) return;
      if (typeof made === 'string') this.addQueue(handle, made);
      else this.commandsByEvent.set(addressOf(handle), NO_ROW);
      return;
    }
    const event = /created event = (\w+)/.exec(text)?.[1];
    if (event !== undefined) {
      this.commandsByEvent.set(addressOf(event), made ?? NO_ROW);
    } else if (made !== undefined && / -> CL_(?!SUCCESS)/.test(text)) {
      this.output.writer.timings.append({ command: made, flags: CommandFlag.failed });
    }
  }

  /** The commands of the line's event list, with NO_ROW for a user event. Null if the list is not whole. */
  private commandsListed(text: string): number[] | null {
    const match = EVENT_LIST.exec(text);
    if (match === null) return text.includes(', event_') ? null : [];
    const events = match[2]?.trimEnd().split(', ') ?? [];
    return events.length === Number(match[1])
      ? events.map((event) => this.commandsByEvent.get(addressOf(event)))
      : null;
  }

  private trackOf(queue: string): number {
    const track = this.tracksByQueue.get(addressOf(queue));
    return track === NO_ROW ? this.addQueue(queue, null) : track;
  }

  /** `creation` is the line that asked for the queue, which an excerpt may lack. */
  private addQueue(handle: string, creation: string | null): number {
    const isOutOfOrder = creation?.includes('OUT_OF_ORDER');
    const order = creation === null ? '' : isOutOfOrder ? ' (out of order)' : ' (in order)';
    const device = /device = (.{1,200}?) \(/.exec(creation ?? '')?.[1] ?? 'OpenCL device';
    const track = this.output.writer.addTrack(TrackKind.queue, `Queue ${++this.queueCount}${order}`, device);
    this.tracksByQueue.set(addressOf(handle), track);
    this.unfinished[track] = [];
    if (isOutOfOrder !== undefined) this.isOutOfOrder[track] = isOutOfOrder;
    if (this.queueCount === 1) this.describe();
    return track;
  }
}

/** Handles are printed in hexadecimal, on Windows without "0x". The low 52 bits tell them apart. */
function addressOf(handle: string): number {
  return parseInt(handle.length > 15 ? handle.slice(-13) : handle, 16);
}
