import { shortName } from '../../../trace/format/short-name.ts';
import { withRoom } from './with-room.ts';

const PASSES = 1;
const FAILS = 2;

/** Finds which of a trace's strings hold a text, testing each distinct one once. */
export class StringTest {
  private readonly wanted: string;
  private verdicts = new Uint8Array(0);

  /** Ignores case, and space around the text. */
  constructor(text: string) {
    this.wanted = text.trim().toLowerCase();
  }

  over(strings: string[]): (id: number) => boolean {
    const verdicts = (this.verdicts = withRoom(this.verdicts, strings.length));
    return (id) => (verdicts[id] ||= this.passes(strings[id]) ? PASSES : FAILS) === PASSES;
  }

  private passes(candidate: string): boolean {
    const holds = (text: string): boolean => text.toLowerCase().includes(this.wanted);
    // People type what they see. Shortening is slow, and joins parts only at punctuation.
    return holds(candidate) || (/\W/.test(this.wanted) && holds(shortName(candidate)));
  }
}
