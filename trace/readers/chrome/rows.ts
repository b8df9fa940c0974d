import { limits } from '../../model/limits.ts';
import { type ColumnArray, untyped } from '../../model/schema.ts';
import { checkEventCount } from '../log-output.ts';

const FIRST_CAPACITY = 4096;
/** Pages that are never written cost nothing, and copying does. */
const GROWTH = 4;

/** Rows held back until the end of the file. A subclass's typed arrays are its columns. */
export abstract class Rows {
  count = 0;
  private capacity = 0;

  /** Adds a row of zeros. It may replace the columns. */
  add(): number {
    if (this.count === this.capacity) this.grow();
    return this.count++;
  }

  /** Every row's number. An array, whose sort gains from the order that most files already have. */
  all(): number[] {
    const rows: number[] = [];
    for (let row = 0; row < this.count; row++) rows.push(row);
    return rows;
  }

  private grow(): void {
    checkEventCount(this.count);
    this.capacity = Math.min(limits.events + 1, Math.max(FIRST_CAPACITY, this.capacity * GROWTH));
    for (const [name, column] of Object.entries(untyped(this))) {
      if (!ArrayBuffer.isView(column)) continue;
      const grown = new (column.constructor as new (length: number) => ColumnArray)(this.capacity);
      grown.set(column);
      untyped(this)[name] = grown;
    }
  }
}

/** What an event may turn out to be, once the names of its process and thread are known. */
export const Role = {
  host: 0,
  /** Its category says that a device ran it. */
  device: 1,
  mxnetOperator: 2,
  /** The second copy that MXNet writes of each operator. */
  mxnetEcho: 3,
  tensorflowOp: 4,
  xlaOp: 5,
  onnxNode: 6,
  openclCommand: 7,
  /** It shows as an instant unless it is part of an arrow. */
  flowStep: 8,
  /** Nothing is left to show: it has been written as a span, or as part of an arrow. */
  done: 9,
} as const;

/** Events that may be device work, which has to be sorted and linked, and those whose end is a separate event. */
export class HeldEvents extends Rows {
  lane = new Int32Array(0);
  name = new Uint32Array(0);
  role = new Uint8Array(0);
  /** What it is if it stays a span, and if it becomes a command. */
  spanKind = new Uint8Array(0);
  commandKind = new Uint8Array(0);
  flags = new Uint8Array(0);
  startUs = new Float64Array(0);
  durationUs = new Float64Array(0);
  textOffset = new Float64Array(0);
  /** Shared with the call that launched it. Rises with each call. */
  correlation = new Float64Array(0);
  bytes = new Float64Array(0);
  program = new Int32Array(0);
  groupsX = new Uint32Array(0);
  groupsY = new Uint32Array(0);
  groupsZ = new Uint32Array(0);
}

/** Where a mark stands in its pair or flow. */
export const Side = {
  begin: 0,
  step: 1,
  end: 2,
  /** The end of a flow that leads to the next span to begin, not to the one around it. */
  endBeforeSpan: 3,
  /** Of a pair that has been written. */
  done: 4,
} as const;

/** Moments that belong together by `scope` and `id`: begins and ends, or the steps of a flow. */
export class Marks extends Rows {
  scope = new Int32Array(0);
  id = new Float64Array(0);
  timeUs = new Float64Array(0);
  side = new Uint8Array(0);
  name = new Uint32Array(0);
  /** The held event that it stands for, if any. */
  event = new Int32Array(0);

  addMark(scope: number, id: number, timeUs: number, side: number, name: number, event: number): number {
    const row = this.add();
    this.scope[row] = scope;
    this.id[row] = id;
    this.timeUs[row] = timeUs;
    this.side[row] = side;
    this.name[row] = name;
    this.event[row] = event;
    return row;
  }

  /** Each group in turn, in time order. */
  *groups(): Generator<number[]> {
    const { scope, id, timeUs, side } = this;
    const byGroup = (a: number, b: number): number => scope[a] - scope[b] || id[a] - id[b];
    const rows: number[] = [];
    for (let row = 0; row < this.count; row++) if (side[row] !== Side.done) rows.push(row);
    rows.sort((a, b) => byGroup(a, b) || timeUs[a] - timeUs[b]);
    for (let first = 0, end = 0; first < rows.length; first = end) {
      while (end < rows.length && byGroup(rows[end], rows[first]) === 0) end++;
      yield rows.slice(first, end);
    }
  }
}

/** Host calls that have a correlation id. */
export class Launches extends Rows {
  correlation = new Float64Array(0);
  span = new Int32Array(0);
  track = new Int32Array(0);
  startUs = new Float64Array(0);
}

export class Samples extends Rows {
  lane = new Int32Array(0);
  timeUs = new Float64Array(0);
  value = new Float64Array(0);
}

/** The number of items at the start of a sorted list for which `isBefore` holds. */
export function countBefore<T>(sorted: ArrayLike<T>, isBefore: (item: T) => boolean): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
