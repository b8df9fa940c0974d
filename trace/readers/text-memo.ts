const MOST_ENTRIES = 1 << 16;
const MOST_CHARS = 1 << 24;

/** A copy that does not keep alive the megabyte of log that `text` was sliced from. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Logs repeat themselves, so each distinct piece of text is interpreted once. */
export class TextMemo<T extends object | number | null> {
  private readonly results = new Map<string, T>();
  private readonly interpret: (text: string) => T;
  private chars = 0;

  constructor(interpret: (text: string) => T) {
    this.interpret = interpret;
  }

  get(text: string): T {
    let result = this.results.get(text);
    if (result === undefined) {
      if (this.results.size === MOST_ENTRIES || (this.chars += text.length) > MOST_CHARS) {
        this.results.clear();
        this.chars = 0;
      }
      const kept = detached(text);
      result = this.interpret(kept);
      this.results.set(kept, result);
    }
    return result;
  }
}
