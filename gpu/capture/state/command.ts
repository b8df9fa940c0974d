import { type CommandKind, type KindOf, NO_ROW } from '../../../trace/model/kinds.ts';
import type { QueryPair } from '../../timing/query-pool.ts';
import type { Resource, ResourceUse } from './resource.ts';

/** A command from when it is encoded until it is submitted, which is when its place in the queue is known. */
export class Command {
  readonly kind: KindOf<typeof CommandKind>;
  /** String ids. */
  name: number;
  detail = 0;
  location = 0;
  uses: readonly ResourceUse[];
  flags = 0;
  program: number = NO_ROW;
  groupsX = 0;
  groupsY = 0;
  groupsZ = 0;
  /** Undefined instead of NaN, which would cost every dispatch a boxed number. */
  bytes: number | undefined;
  /** The queries that time it, and the flags that their reading gets. */
  pair: QueryPair | undefined;
  timingFlags = 0;
  /** Buffers of indirect arguments that Dawn checks first. Their barriers follow from that, not from `uses`. */
  checkedBuffers: Iterable<Resource> | undefined;
  /** A `writeBuffer`, which the runtime may do on the host. */
  mayBypassQueue = false;

  constructor(kind: Command['kind'], name: number, uses: readonly ResourceUse[], bytes?: number) {
    this.kind = kind;
    this.name = name;
    this.uses = uses;
    this.bytes = bytes;
  }
}
