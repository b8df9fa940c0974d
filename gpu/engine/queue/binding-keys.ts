import { valueBytes } from './arena.ts';
import type { Command } from './command.ts';
import type { GroupLayout } from './pipelines.ts';

const MEMO_BITS = 12;

interface Memo {
  layoutKey: string;
  /** Each binding's memory and size. */
  parts: number[];
  key: string;
}

let lastArenaId = 0;

/** Names bind groups, as in `rwu 3:1024 7:1024 value1:16`. Building and hashing text is slow, so recent names are kept. */
export class BindingKeys {
  private readonly arenaName = `value${++lastArenaId}`;
  private readonly memos = Array.from({ length: 2 ** MEMO_BITS }, (): Memo | null => null);
  private readonly parts: number[] = [];

  keyOf(command: Command, { key: layoutKey, first, end }: GroupLayout): string {
    const { parts } = this;
    let count = 0;
    let hash = 0;
    for (let operand = first; operand < end; operand++) {
      const memory = (parts[count++] = command.buffers[operand]?.allocation!.value.id ?? 0);
      const bytes = (parts[count++] = boundBytes(command, operand));
      hash = Math.imul(Math.imul(hash ^ memory, 0x9e3779b1) ^ bytes, 0x85ebca6b);
    }
    const slot = hash >>> (32 - MEMO_BITS);
    const memo = this.memos[slot];
    let matched = 0;
    if (memo?.layoutKey === layoutKey) {
      while (matched < count && memo.parts[matched] === parts[matched]) matched++;
      if (matched === count) return memo.key;
    }
    let key = layoutKey;
    for (let part = 0; part < count; part += 2) key += ` ${parts[part] || this.arenaName}:${parts[part + 1]}`;
    this.memos[slot] = { layoutKey, parts: parts.slice(0, count), key };
    return key;
  }
}

export function boundBytes({ buffers, values }: Command, operand: number): number {
  return buffers[operand]?.boundBytes ?? valueBytes(values![operand]!);
}
