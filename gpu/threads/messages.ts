// What a worker and the device thread say to each other. Frequent messages are numbers in the ring; rare
// ones are serialized calls in the ring; answers come back through a message port.
import { deserialize, serialize } from 'node:v8';
import { UserError } from '../../trace/model/user-error.ts';
import type { EngineFacts } from '../engine/options.ts';
import type { RingMemory } from './ring.ts';
import type { RingReader } from './ring-reader.ts';
import type { RingWriter } from './ring-writer.ts';

export const Op = { command: 0, createBuffer: 1, releaseBuffer: 2, span: 3, cacheEvent: 4, call: 5 } as const;

/** The id of a call that wants no answer. */
export const NO_ANSWER = -1;

/** The first thing on a worker's port. */
export interface Invitation extends RingMemory {
  facts: EngineFacts;
  /** Time zero of the recording, in milliseconds since the Unix epoch. */
  originMs: number;
}

/** An error's class does not survive a port. */
export interface SentError {
  message: string;
  isUserError: boolean;
}

export type Mail =
  | { type: 'answer'; id: number; value?: unknown; error?: SentError }
  | { type: 'settled'; sequences: number[]; rows: number[]; errors: [index: number, error: SentError][] }
  | { type: 'removal'; cache: string; key: string };

export function errorToSend(error: Error): SentError {
  return { message: String(error?.message ?? error), isUserError: error instanceof UserError };
}

export function receivedError({ message, isUserError }: SentError): Error {
  return isUserError ? new UserError(message) : new Error(message);
}

/** Past this many, both sides forget what was sent, so that memory stays flat. */
const MOST_REMEMBERED = 4096;

/** Sends a name or a kernel in full the first time, and as a number after that. */
export class Repeats<T> {
  private readonly slots = new Map<string, number>();

  write(ring: RingWriter, key: string, value: T): void {
    const known = this.slots.get(key);
    if (known !== undefined) {
      ring.number(known);
      return;
    }
    if (this.slots.size === MOST_REMEMBERED) this.slots.clear();
    const slot = this.slots.size;
    this.slots.set(key, slot);
    ring.number(-1 - slot).bytes(serialize(value));
  }
}

export function readRepeat<T>(ring: RingReader, remembered: T[]): T {
  const slot = ring.number();
  return slot >= 0 ? remembered[slot] : (remembered[-1 - slot] = deserialize(ring.bytes()));
}
