import { withRoom } from './with-room.ts';

const PASSES = 1;
const FAILS = 2;

/** Tests a trace's strings by id, each distinct one once. */
export class StringTest {
  private readonly passes: (text: string) => boolean;
  private verdicts = new Uint8Array(0);

  constructor(passes: (text: string) => boolean) {
    this.passes = passes;
  }

  /** Ignores case, and space around the text. */
  static containing(text: string): StringTest {
    const wanted = text.trim().toLowerCase();
    return new StringTest((candidate) => candidate.toLowerCase().includes(wanted));
  }

  over(strings: string[]): (id: number) => boolean {
    const verdicts = (this.verdicts = withRoom(this.verdicts, strings.length));
    return (id) => (verdicts[id] ||= this.passes(strings[id]) ? PASSES : FAILS) === PASSES;
  }
}
