import type { CommandKind, KindOf } from '../../model/kinds.ts';
import { isBarrierCall, kindOfEnqueue } from './enqueue-kinds.ts';

/** What the fixed part of a line says: all of it but the time, the event list and the counter. */
export interface CallLine {
  thread: string;
  name: string;
  /** Null unless it enqueues a command. */
  kind: KindOf<typeof CommandKind> | null;
  isBarrier: boolean;
  isBlocking: boolean;
  kernel: string | undefined;
  /** The work sizes as printed, for a call that has them. */
  ranges: [global: string, local: string] | null;
  bytes: number;
  /** NaN if the line names none. */
  queue: number;
  /** An enqueue with everything that it should have. */
  isWhole: boolean;
}

/** The thread if it is logged, the function, and the kernel's name if there is one. */
const CALL = /^((?:TID = \d+ )?(?:TNum = \d+ )?)(cl[A-Z]\w+)(?:\( (.{1,4000}?) \)(?=:|$))?/;
const RANGES = /global_work_size = <([^>]{0,80})>, local_work_size = <([^>]{0,80})>/;

/** `text` starts with the name of a call, or with its thread. */
export function parseCallLine(text: string): CallLine {
  const [, thread, name, kernel] = CALL.exec(text)!;
  const ranges = RANGES.exec(text);
  const queue = addressOf(/queue = (\w+)/.exec(text)?.[1] ?? '');
  return {
    thread,
    name,
    kind: name.startsWith('clEnqueue') ? kindOfEnqueue(name) : null,
    isBarrier: isBarrierCall(name),
    isBlocking: text.includes(', blocking'),
    kernel,
    ranges: ranges && [ranges[1], ranges[2]],
    bytes: Number(/, (?:cb|size) = (\d+)/.exec(text)?.[1] ?? NaN),
    queue,
    isWhole:
      (queue >= 0 || text.includes('queues')) && (ranges !== null || name !== 'clEnqueueNDRangeKernel'),
  };
}

/** Handles are printed in hexadecimal, on Windows without "0x". Their low 52 bits tell them apart. */
export function addressOf(text: string, start = 0): number {
  let address = NaN;
  for (let at = text[start + 1] === 'x' ? start + 2 : start; at < text.length; at++) {
    const code = text.charCodeAt(at) | 0x20;
    const digit = code >= 0x61 ? code - 0x57 : code - 0x30;
    if (digit < 0 || digit > (code >= 0x61 ? 15 : 9)) break;
    address = (address >= 2 ** 48 ? address % 2 ** 48 : address || 0) * 16 + digit;
  }
  return address;
}
