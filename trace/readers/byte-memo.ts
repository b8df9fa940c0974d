import type { TextWindow } from './text-window.ts';

const FIRST_SLOTS = 1 << 12;
const MOST_SLOTS = 1 << 17;
/** Room for entries of 240 bytes on average, since half of the slots stay free. */
const WORDS_PER_SLOT = 32;
const LONGEST_KEPT_BYTES = 1 << 16;
/** A full memo turns away this many texts for each that it holds, so a log without repeats stores few. */
const REFUSALS_PER_ENTRY = 8;
/** An entry is its hash, its length in bytes, its index in `results`, and then its text. */
const HEAD_WORDS = 3;

/** Logs repeat themselves, so each distinct piece of text is decoded and interpreted once, or not much more. */
export class ByteMemo<T> {
  private readonly interpret: (text: string) => T;
  /** Random, so that no file can be made to collide. */
  private readonly seed = (Math.random() * 2 ** 32) | 0;
  /** An entry's index in `words`, or 0 for a free slot. */
  private slots = new Int32Array(FIRST_SLOTS);
  private words = new Int32Array(FIRST_SLOTS * WORDS_PER_SLOT);
  private wordCount = 1;
  private results: T[] = [];
  private refusals = 0;
  private latest = 0;

  constructor(interpret: (text: string) => T) {
    this.interpret = interpret;
  }

  get(window: TextWindow, start: number, end: number): T {
    // The text is often that of the call before, and then needs no hash.
    if (this.latest !== 0 && this.holds(this.latest, window.view, start, end)) {
      return this.results[this.words[this.latest + 2]];
    }
    return this.search(window, start, end);
  }

  private search(window: TextWindow, start: number, end: number): T {
    const { view } = window;
    const { slots, words } = this;
    let hash = this.seed;
    let at = start;
    for (; at + 4 <= end; at += 4)
      hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1) ^ (hash >>> 15);
    hash = Math.imul(hash ^ partWord(view, at, end), 0x85ebca6b);

    const mask = slots.length - 1;
    for (let slot = hash >>> 15; ; slot++) {
      const entry = slots[slot & mask];
      if (entry === 0) return this.add(window, start, end, slot & mask, hash);
      if (words[entry] === hash && this.holds(entry, view, start, end)) {
        this.latest = entry;
        return this.results[words[entry + 2]];
      }
    }
  }

  private holds(entry: number, view: DataView, start: number, end: number): boolean {
    const { words } = this;
    if (words[entry + 1] !== end - start) return false;
    let word = entry + HEAD_WORDS;
    let at = start;
    for (; at + 4 <= end; at += 4) if (words[word++] !== view.getInt32(at, true)) return false;
    return words[word] === partWord(view, at, end);
  }

  private add(window: TextWindow, start: number, end: number, slot: number, hash: number): T {
    const result = this.interpret(window.text(start, end));
    const { slots, words, results, wordCount: entry } = this;
    const length = end - start;
    if (length > LONGEST_KEPT_BYTES) return result;
    const entryEnd = entry + HEAD_WORDS + (length >> 2) + 1;
    if (entryEnd > words.length || results.length * 2 > slots.length) {
      if (++this.refusals > results.length * REFUSALS_PER_ENTRY) this.startOver();
      return result;
    }
    words.set([hash, length, results.push(result) - 1], entry);
    new Uint8Array(words.buffer).set(window.bytes.subarray(start, end), (entry + HEAD_WORDS) * 4);
    slots[slot] = entry;
    this.wordCount = entryEnd;
    return result;
  }

  /** Forgetting is as good as moving the entries, since those still in use come back at once. */
  private startOver(): void {
    this.slots = new Int32Array(Math.min(MOST_SLOTS, this.slots.length * 4));
    this.words = new Int32Array(this.slots.length * WORDS_PER_SLOT);
    this.wordCount = 1;
    this.results = [];
    this.refusals = this.latest = 0;
  }
}

/** The fewer than four bytes from `at` to `end`, with zeros after them. */
function partWord(view: DataView, at: number, end: number): number {
  return view.getInt32(at, true) & ((1 << ((end - at) * 8)) - 1);
}
