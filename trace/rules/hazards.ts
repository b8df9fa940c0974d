import { Avoidable, EdgeReason, type KindOf, NO_ROW } from '../model/kinds.ts';
import type { TableWriter } from '../recording/table-writer.ts';
import { ReaderList } from './reader-list.ts';

/** Bits: a read-modify-write is both. */
export const Access = { none: 0, read: 1, write: 2, readWrite: 3 } as const;

type Reason = KindOf<typeof EdgeReason>;

/**
 * Says whether a hazard is avoidable. The tags are those given to `use` for the earlier and the later command.
 * An edge is avoidable only if every hazard between its two commands is.
 */
export type AvoidableJudge = (
  reason: Reason,
  earlierTag: number,
  laterTag: number,
  history: ResourceHistory,
  earlierCommand: number,
) => KindOf<typeof Avoidable>;

/** One resource's last writer and its readers since. */
export class ResourceHistory {
  /** The row in `resources` that edges name. */
  readonly resource: number;
  writer: number = NO_ROW;
  writerTag = 0;
  /** The readers whose tag is 0. */
  readonly readers = new ReaderList();
  taggedReaders: Map<number, ReaderList> | null = null;

  constructor(resource: number) {
    this.resource = resource;
  }
}

// A hazard is one double, so that a plain sort groups them by command and puts the strongest first:
// earlier command, avoidable (2 bits), reason (3 bits), index of the use (17 bits).
const REASON_UNIT = 2 ** 17;
const AVOIDABLE_UNIT = 2 ** 20;
const COMMAND_UNIT = 2 ** 22;
const USUAL_HAZARDS = 1024;
const INSERTION_SORT_LIMIT = 24;

/**
 * Finds the dependencies of commands, one command at a time, in queue order:
 *
 *     hazards.use(input, Access.read);
 *     hazards.use(output, Access.write);
 *     const latestDependency = hazards.finish(row, writer.edges);
 */
export class HazardTracker {
  private readonly judge: AvoidableJudge | undefined;
  private readonly histories: ResourceHistory[] = [];
  private readonly accesses: number[] = [];
  private readonly tags: number[] = [];
  private useCount = 0;
  private hazards = new Float64Array(USUAL_HAZARDS);
  private hazardCount = 0;
  private currentUse = 0;
  private currentReaderTag = 0;

  constructor(judge?: AvoidableJudge) {
    this.judge = judge;
  }

  /**
   * A command may use a resource more than once. `tag` means something only to the judge. Readers are kept
   * in one list for each tag, so uses that are alike must have equal tags.
   */
  use(history: ResourceHistory, access: number, tag = 0): void {
    const use = this.useCount++;
    this.histories[use] = history;
    this.accesses[use] = access;
    this.tags[use] = tag;
  }

  /** An explicit dependency. */
  after(command: number): void {
    this.push(command * COMMAND_UNIT + EdgeReason.explicit * REASON_UNIT);
  }

  /** Writes the command's edges, one for each earlier command, and returns the latest of those or NO_ROW. */
  finish(command: number, edges: TableWriter<'edges'>): number {
    // All hazards come before any history changes, so that a command never depends on itself.
    for (let use = 0; use < this.useCount; use++) this.findHazards(use);
    for (let use = 0; use < this.useCount; use++) this.remember(use, command);
    const latest = this.writeEdges(command, edges);
    this.useCount = this.hazardCount = 0;
    if (this.hazards.length > USUAL_HAZARDS) this.hazards = new Float64Array(USUAL_HAZARDS);
    return latest;
  }

  visitReader(row: number): void {
    this.addHazard(row, EdgeReason.writeAfterRead, this.currentReaderTag);
  }

  private findHazards(use: number): void {
    const history = this.histories[use];
    const access = this.accesses[use];
    this.currentUse = use;
    if (history.writer !== NO_ROW && access !== Access.none) {
      const reason = access & Access.read ? EdgeReason.readAfterWrite : EdgeReason.writeAfterWrite;
      this.addHazard(history.writer, reason, history.writerTag);
    }
    if (!(access & Access.write)) return;
    this.currentReaderTag = 0;
    history.readers.drain(this);
    if (history.taggedReaders === null) return;
    for (const [tag, readers] of history.taggedReaders) {
      this.currentReaderTag = tag;
      readers.drain(this);
    }
    history.taggedReaders = null;
  }

  private remember(use: number, command: number): void {
    const history = this.histories[use];
    const tag = this.tags[use];
    if (this.accesses[use] & Access.write) {
      history.writer = command;
      history.writerTag = tag;
    } else if (this.accesses[use] === Access.read && history.writer !== command) {
      (tag === 0 ? history.readers : readersTagged(history, tag)).add(command);
    }
  }

  private addHazard(earlier: number, reason: Reason, earlierTag: number): void {
    const use = this.currentUse;
    const avoidable =
      this.judge?.(reason, earlierTag, this.tags[use], this.histories[use], earlier) ?? Avoidable.no;
    this.push(earlier * COMMAND_UNIT + avoidable * AVOIDABLE_UNIT + reason * REASON_UNIT + use);
  }

  private push(hazard: number): void {
    if (this.hazardCount === this.hazards.length) {
      const grown = new Float64Array(this.hazardCount * 2);
      grown.set(this.hazards);
      this.hazards = grown;
    }
    this.hazards[this.hazardCount++] = hazard;
  }

  private writeEdges(command: number, edges: TableWriter<'edges'>): number {
    const { hazards, hazardCount } = this;
    sortFirst(hazards, hazardCount);
    let latest: number = NO_ROW;
    for (let index = 0; index < hazardCount; index++) {
      const earlier = Math.floor(hazards[index] / COMMAND_UNIT);
      if (earlier === latest) continue;
      latest = earlier;
      const bits = (hazards[index] - earlier * COMMAND_UNIT) | 0;
      const why = (bits & (AVOIDABLE_UNIT - 1)) >> 17;
      const slot = edges.add();
      const { from, to, reason, avoidable, resource } = edges.columns;
      from[slot] = earlier;
      to[slot] = command;
      reason[slot] = why;
      avoidable[slot] = bits >> 20;
      if (why !== EdgeReason.explicit) resource[slot] = this.histories[bits & (REASON_UNIT - 1)].resource;
    }
    return latest;
  }
}

function readersTagged(history: ResourceHistory, tag: number): ReaderList {
  history.taggedReaders ??= new Map();
  let readers = history.taggedReaders.get(tag);
  if (readers === undefined) history.taggedReaders.set(tag, (readers = new ReaderList()));
  return readers;
}

/** The built-in sort needs a view, which costs more than sorting the usual two or three values. */
function sortFirst(values: Float64Array, count: number): void {
  if (count > INSERTION_SORT_LIMIT) {
    values.subarray(0, count).sort();
    return;
  }
  for (let index = 1; index < count; index++) {
    const value = values[index];
    let place = index;
    for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
    values[place] = value;
  }
}
