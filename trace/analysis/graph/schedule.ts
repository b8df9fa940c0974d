import { NO_ROW } from '../../model/kinds.ts';
import { countUpTo, lastUpTo } from '../math/rows.ts';
import type { HostWaits } from '../view/host-waits.ts';
import type { CommandGraph } from './command-graph.ts';

const NO_WAIT = -1;

/**
 * The critical path method: when each command could end on a device that overlaps without limit, and how
 * much later it may. Host work keeps its measured length. The host is one timeline, on which whatever
 * happens after a wait has ended comes that much earlier as the wait does.
 *
 * Nodes are the rows of `trace.commands`, then the waits.
 */
export class Schedule {
  readonly endsUs: Float64Array;
  /** By node: the node that decided its start, or `NO_ROW`. */
  readonly heldBy: Int32Array;
  lastCommand = NO_ROW;
  private readonly graph: CommandGraph;
  private readonly weights: Float64Array;
  private readonly releasesUs: Float64Array | null;
  private readonly waits: HostWaits;
  private readonly firstWaitNode: number;
  /** By node: the latest wait that had ended when the host got to it. */
  private readonly afterWait: Int32Array;
  private readonly startsUs: Float64Array;
  /** Every node, after all that it depends on. */
  private readonly order: Int32Array;
  private placed = 0;

  /** `releasesUs` is, by row, when the host let a command go: NaN if unknown, null to leave the host out. */
  constructor(graph: CommandGraph, weights: Float64Array, releasesUs: Float64Array | null, waits: HostWaits) {
    this.graph = graph;
    this.weights = weights;
    this.releasesUs = releasesUs;
    this.waits = waits;
    this.firstWaitNode = graph.view.trace.commands.count;
    const nodeCount = this.firstWaitNode + waits.syncs.length;
    this.startsUs = new Float64Array(nodeCount);
    this.endsUs = new Float64Array(nodeCount).fill(NaN);
    this.heldBy = new Int32Array(nodeCount);
    this.afterWait = new Int32Array(nodeCount);
    this.order = new Int32Array(nodeCount);
    this.placeAll();
  }

  /** By row of `trace.commands`; NaN outside the view. */
  slacks(): Float64Array {
    const { graph, startsUs, endsUs, firstWaitNode } = this;
    const { from, firstEdge } = graph;
    const { firstTarget, targets } = this.waits;
    const slacks = new Float64Array(endsUs.length);
    for (let node = 0; node < slacks.length; node++) {
      slacks[node] = node < firstWaitNode ? endsUs[this.lastCommand] - endsUs[node] : Infinity;
    }
    for (let index = this.placed - 1; index >= 0; index--) {
      const node = this.order[index];
      const wait = node - firstWaitNode;
      const sources = wait < 0 ? from : targets;
      const end = wait < 0 ? firstEdge[node + 1] : firstTarget[wait + 1];
      for (let link = wait < 0 ? firstEdge[node] : firstTarget[wait]; link < end; link++) {
        const source = sources[link];
        if (source === NO_ROW) continue;
        const slack = slacks[node] + Math.max(0, startsUs[node] - endsUs[source]);
        if (slack < slacks[source]) slacks[source] = slack;
      }
      if (this.afterWait[node] === NO_WAIT) continue;
      const waitNode = firstWaitNode + this.afterWait[node];
      slacks[waitNode] = Math.min(slacks[waitNode], slacks[node] + (startsUs[node] - this.reachedUs(node)));
    }
    return slacks.subarray(0, firstWaitNode);
  }

  private placeAll(): void {
    const { view, from, firstEdge } = this.graph;
    const { releasesUs, endsUs, waits } = this;
    let nextWait = 0;
    let wait = NO_WAIT;
    for (let index = 0; index < view.commands.length; index++) {
      const row = view.commands[index];
      if (releasesUs !== null) wait = lastUpTo(waits.endsUs, releasesUs[row], wait);
      while (nextWait <= wait) this.placeWait(nextWait++);
      this.afterWait[row] = wait;
      this.place(row, from, firstEdge[row], firstEdge[row + 1]);
      endsUs[row] = this.startsUs[row] + (this.weights[row] || 0);
      if (this.lastCommand === NO_ROW || endsUs[row] >= endsUs[this.lastCommand]) this.lastCommand = row;
    }
  }

  private placeWait(wait: number): void {
    const { startsUs, endsUs, firstTarget, targets } = this.waits;
    const { commands } = this.graph.view.trace;
    const node = this.firstWaitNode + wait;
    this.afterWait[node] = Math.min(wait, countUpTo(endsUs, startsUs[wait])) - 1;
    this.place(node, targets, firstTarget[wait], firstTarget[wait + 1]);
    let readyUs = startsUs[wait];
    for (let link = firstTarget[wait]; link < firstTarget[wait + 1]; link++) {
      const endUs = this.measuredEndUs(targets[link], commands.startUs, commands.durationUs);
      if (endUs > readyUs) readyUs = endUs;
    }
    // Waking the host takes as long as it really did.
    this.endsUs[node] = this.startsUs[node] + Math.max(0, endsUs[wait] - readyUs);
  }

  /** An untimed command, such as the copy of a readback, ends no sooner than the timed ones right before it. */
  private measuredEndUs(row: number, startUs: Float64Array, durationUs: Float64Array): number {
    let timed = row;
    while (timed > 0 && timed > row - 8 && Number.isNaN(startUs[timed])) timed--;
    return startUs[timed] + durationUs[timed];
  }

  private place(node: number, sources: Int32Array, first: number, end: number): void {
    const reachedUs = this.reachedUs(node);
    let startUs = Number.isNaN(reachedUs) ? -Infinity : reachedUs;
    let heldBy = this.afterWait[node] === NO_WAIT ? NO_ROW : this.firstWaitNode + this.afterWait[node];
    for (let link = first; link < end; link++) {
      const source = sources[link];
      if (source === NO_ROW || !(this.endsUs[source] >= startUs)) continue;
      startUs = this.endsUs[source];
      heldBy = source;
    }
    this.startsUs[node] = startUs === -Infinity ? this.graph.view.atUs[node] || 0 : startUs;
    this.heldBy[node] = heldBy;
    this.order[this.placed++] = node;
  }

  /** When the host would get to a node. */
  private reachedUs(node: number): number {
    if (this.releasesUs === null) return 0;
    const { firstWaitNode, waits } = this;
    const measuredUs = node < firstWaitNode ? this.releasesUs[node] : waits.startsUs[node - firstWaitNode];
    const wait = this.afterWait[node];
    return wait === NO_WAIT
      ? measuredUs
      : measuredUs - waits.endsUs[wait] + this.endsUs[firstWaitNode + wait];
  }
}
