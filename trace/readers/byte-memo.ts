import type { TextWindow } from './text-window.ts';

const FIRST_SLOTS = 1 << 8;
const MOST_SLOTS = 1 << 17;
const MOST_WORDS = 1 << 22;
const LONGEST_KEPT_BYTES = 1 << 16;

/** Logs repeat themselves, so each distinct piece of text is decoded and interpreted once. */
export class ByteMemo<T> {
  private readonly interpret: (text: string) => T;
  /** Random, so that no file can be made to collide. */
  private readonly seed = (Math.random() * 2 ** 32) | 0;
  /** An index into `words`, or 0 for a free slot. */
  private slots = new Int32Array(FIRST_SLOTS);
  /** For each entry: its hash, its length, its index in `results`, and its bytes. */
  private words = new Int32Array(FIRST_SLOTS);
  private wordCount = 1;
  private results: T[] = [];

  constructor(interpret: (text: string) => T) {
    this.interpret = interpret;
  }

  get(window: TextWindow, start: number, end: number): T {
    const { view } = window;
    const { slots, words } = this;
    const length = end - start;
    const wholeWords = length >> 2;
    const lastWord = view.getInt32(start + wholeWords * 4, true) & ((1 << ((length & 3) * 8)) - 1);
    let hash = this.seed;
    for (let word = 0; word < wholeWords; word++) {
      hash = Math.imul(hash ^ view.getInt32(start + word * 4, true), 0x9e3779b1) ^ (hash >>> 15);
    }
    hash = Math.imul(hash ^ lastWord, 0x85ebca6b);

    const mask = slots.length - 1;
    let slot = (hash >>> 15) & mask;
    for (let entry; (entry = slots[slot]) !== 0; slot = (slot + 1) & mask) {
      if (words[entry] !== hash || words[entry + 1] !== length) continue;
      let word = 0;
      while (word < wholeWords && words[entry + 3 + word] === view.getInt32(start + word * 4, true)) word++;
      if (word === wholeWords && words[entry + 3 + word] === lastWord) return this.results[words[entry + 2]];
    }

    const result = this.interpret(window.text(start, end));
    if (length > LONGEST_KEPT_BYTES) return result;
    const entry = this.wordCount;
    const entryEnd = entry + 4 + wholeWords;
    if (entryEnd > words.length || this.results.length * 2 > slots.length) {
      this.startOver(entryEnd > words.length ? entryEnd * 2 : words.length);
      return result;
    }
    words.set([hash, length, this.results.push(result) - 1], entry);
    for (let word = 0; word < wholeWords; word++)
      words[entry + 3 + word] = view.getInt32(start + word * 4, true);
    words[entryEnd - 1] = lastWord;
    slots[slot] = entry;
    this.wordCount = entryEnd;
    return result;
  }

  /** Forgetting is as good as moving the entries, since those still in use come back at once. */
  private startOver(wordCapacity: number): void {
    this.slots = new Int32Array(Math.min(MOST_SLOTS, this.slots.length * 2));
    this.words = new Int32Array(Math.min(MOST_WORDS, Math.max(wordCapacity, this.slots.length * 8)));
    this.wordCount = 1;
    this.results = [];
  }
}
