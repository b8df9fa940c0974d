import { CommandFlag, EdgeReason, NO_ROW } from '../../model/kinds.ts';
import { UserError } from '../../model/user-error.ts';
import { ByteMemo } from '../byte-memo.ts';
import { addEdges, addFlush, addWait } from '../dependencies.ts';
import { LineReader } from '../line-reader.ts';
import type { LogFormat } from '../log-format.ts';
import type { LogOutput } from '../log-output.ts';
import { NumberMap } from '../number-map.ts';
import { type KernelShape, kernelShape, numbersIn, setShape } from '../work-sizes.ts';
import { addressOf, type CallLine, parseCallLine } from './call-lines.ts';
import { Queues } from './queues.ts';
import type { RunTiming } from './run-timing.ts';

export const callLogFormat: LogFormat = {
  id: 'opencl-intercept',
  title: 'OpenCL Intercept Layer call logs',
  signature: />>>> (?:Time: \d{1,20} )?(?:TID = \d{1,20} )?(?:TNum = \d{1,20} )?cl[A-Z]/,
  createReader: (output) => new CallLogReader(output, null),
};

const ARROWS = ['>>>> ', '<<<< '];
const CALL_START = /(?:>>>>|<<<<) (?:Time: \d+ )?/g;
/** The calls that queue order depends on. Most lines of a log are others. */
const RELEVANT =
  /(?:TID = \d+ )?(?:TNum = \d+ )?cl(?:Enqueue|Flush|Finish|WaitForEvents|CreateCommandQueue|CreateUserEvent)\w*/y;
const ANY_CALL = /(?:TID = \d+ )?(?:TNum = \d+ )?cl[A-Z]/y;
const COUNTER = /; EnqueueCounter: /g;
const CREATED = / created event = /y;
const RETURNED = /: returned /y;
const LIST_START = /[,:] event_/y;
const EVENT_LIST = /(?:wait_)?list = \( size = (\d+) \)(?:\[ ([^\]]*)\])?/y;

interface Call extends CallLine {
  shape: KernelShape | null;
  /** Shared by this thread's lines of this function: the command of the call that has not returned yet. */
  open: { command: number; text: string };
}

export class CallLogReader extends LineReader {
  private readonly timing: RunTiming | null;
  private readonly queues: Queues;
  private readonly calls = new ByteMemo((text) => this.callOf(text));
  private readonly openCalls = new Map<string, Call['open']>();
  /** By handle, which is an address and so comes back: each holds its latest creation. */
  private readonly commandsByEvent = new NumberMap();
  private enqueueCounter = 0;
  private lastCallReturned = true;
  private callsOverlap = false;

  constructor(output: LogOutput, timing: RunTiming | null) {
    super(output);
    this.timing = timing;
    this.queues = new Queues(output);
    const info = {
      format: 'opencl-intercept',
      producer: 'OpenCL Intercept Layer',
      runtime: 'opencl',
    } as const;
    output.info({ ...info, timing: timing ? 'kernel' : 'off', barriers: 'logged', dependencies: 'partial' });
  }

  protected readLine(text: string): void {
    if (!matchesAt(CALL_START, text, 0)) return this.checkNotCutIn(text, ARROWS);
    const callAt = CALL_START.lastIndex;
    const isRelevant = matchesAt(RELEVANT, text, callAt);
    if (!isRelevant && !matchesAt(ANY_CALL, text, callAt)) {
      if (/^\s*(?:>>>>|<<<<) /.test(text)) this.damaged('names no OpenCL call');
      return;
    }
    const isReturn = (this.lastCallReturned = isAfterReturnArrow(text, callAt));
    // An unended call may have lost its wait list.
    if (this.isUnended && !(isReturn && / -> \S/.test(text))) return this.damaged('');
    if (!isRelevant) return;

    const restAt = isReturn ? RELEVANT.lastIndex : changingPartOf(text, callAt);
    const call = this.lookUp(this.calls, callAt, restAt);
    if (isReturn) this.readReturn(text, restAt, call);
    else if (call.kind !== null) this.readEnqueue(text, restAt, call);
    else this.readOtherCall(text, restAt, call);
  }

  protected conclude(): void {
    const { output } = this;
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

  private callOf(text: string): Call {
    const line = parseCallLine(text);
    const key = line.thread + line.name;
    const open = this.openCalls.get(key) ?? { command: NO_ROW, text: '' };
    this.openCalls.set(key, open);
    const [global = '', local = ''] = line.ranges ?? [];
    const shape =
      line.kernel === undefined
        ? null
        : kernelShape(this.output.writer, line.kernel, numbersIn(global), numbersIn(local));
    return { ...line, shape, open };
  }

  private readEnqueue(text: string, restAt: number, call: Call): void {
    const counter = matchesAt(COUNTER, text, restAt)
      ? this.numberIn(COUNTER.lastIndex, text.length)
      : this.enqueueCounter;
    this.enqueueCounter = counter + 1;
    const sources = this.commandsListed(text, restAt);
    this.callsOverlap ||= call.thread === '' && call.open.command !== NO_ROW;
    call.open.command = NO_ROW;
    if (sources === null || !call.isWhole)
      return this.damaged('lacks a queue, a work size or part of its wait list');

    const { writer } = this.output;
    const row = (call.open.command = writer.commands.count);
    const slot = writer.commands.add();
    const { columns } = writer.commands;
    columns.track[slot] = this.queues.enqueue(call.queue, row);
    columns.kind[slot] = call.kind!;
    columns.flags[slot] = call.isBarrier ? CommandFlag.barrier : 0;
    columns.bytes[slot] = call.bytes;
    columns.textOffset[slot] = this.textOffset;
    if (call.shape === null) columns.name[slot] = writer.intern(call.name);
    else setShape(writer, slot, call.shape);
    addEdges(writer, sources, EdgeReason.explicit);
    if (this.timing?.apply(counter, slot, call.kernel ?? call.name) === false) {
      throw new UserError(
        `The call log and the trace are not from the same run: they differ at enqueue ${counter} (line ${this.line} of the log).`,
      );
    }
    if (call.isBlocking) addWait(writer, [row], this.timing?.spanOfEnqueue(counter));
  }

  private readOtherCall(text: string, restAt: number, { name, queue, open }: Call): void {
    const { writer } = this.output;
    const span = this.timing?.nextSpanOf(name);
    if (name === 'clFlush') addFlush(writer, span);
    else if (name === 'clFinish') addWait(writer, this.queues.finish(queue), span);
    else if (name === 'clWaitForEvents') addWait(writer, this.commandsListed(text, restAt) ?? [], span);
    else open.text = text;
  }

  private readReturn(text: string, restAt: number, { name, kind, open }: Call): void {
    const { command } = open;
    open.command = NO_ROW;
    if (matchesAt(CREATED, text, restAt)) {
      this.commandsByEvent.set(addressOf(text, CREATED.lastIndex), command);
    } else if (kind === null && matchesAt(RETURNED, text, restAt)) {
      const handle = addressOf(text, RETURNED.lastIndex);
      if (name === 'clCreateUserEvent') this.commandsByEvent.set(handle, NO_ROW);
      else if (handle > 0) this.queues.create(handle, open.text);
    } else if (!text.includes(' -> ', restAt)) {
      this.damaged('has no result');
    } else if (command !== NO_ROW && / -> CL_(?!SUCCESS)/.test(text)) {
      this.output.writer.timings.append({ command, flags: CommandFlag.failed });
    }
  }

  /** The commands of the line's event list, with NO_ROW for a user event. Null if the list is not whole. */
  private commandsListed(text: string, restAt: number): number[] | null {
    if (!matchesAt(LIST_START, text, restAt)) return [];
    EVENT_LIST.lastIndex = LIST_START.lastIndex;
    const [, size, events = ''] = EVENT_LIST.exec(text) ?? [];
    const commands: number[] = [];
    for (let at = 0; at < events.length; at = events.indexOf(' ', at) + 1 || events.length) {
      commands.push(this.commandsByEvent.get(addressOf(events, at)));
    }
    return commands.length === Number(size) ? commands : null;
  }
}

/** Where the part of a call that is new each time begins: its event list, or else its counter. */
function changingPartOf(text: string, callAt: number): number {
  const listAt = text.indexOf(' event_', callAt) - 1;
  const restAt = listAt < 0 ? text.indexOf(';', callAt) : listAt;
  return restAt < 0 ? text.length : restAt;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function isAfterReturnArrow(text: string, callAt: number): boolean {
  let at = callAt - 2;
  while (text[at] !== '<' && text[at] !== '>') at--;
  return text[at] === '<';
}
