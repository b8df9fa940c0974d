import type { QueryPair } from '../../timing/query-pool.ts';
import type { Command } from './command.ts';
import type { Device } from './device.ts';

export interface DebugGroup {
  name: string;
  /** With the names of the groups around it. */
  path: string;
  startUs: number;
  /** The string id of the `detail` of commands inside it. */
  detail: number;
}

/** A `GPUCommandEncoder`, and then the `GPUCommandBuffer` that it becomes. */
export class Encoder {
  readonly device: Device;
  readonly native: GPUCommandEncoder;
  commands: Command[] = [];
  /** Its own open groups, then those of its open pass. */
  readonly debugGroups: DebugGroup[] = [];
  /** Only an open encoder takes extra passes. In any other state they would add to the program's errors. */
  state: 'open' | 'in-pass' | 'closed' = 'open';

  constructor(device: Device, native: GPUCommandEncoder) {
    this.device = device;
    this.native = native;
  }

  /** So that an encoder and its passes can be treated alike. */
  get encoder(): Encoder {
    return this;
  }

  /** A pass inside a pass is an error, after which the encoder is of no use. */
  beginPass(): void {
    this.state = this.state === 'open' ? 'in-pass' : 'closed';
  }

  add(command: Command): void {
    if (this.debugGroups.length > 0) command.detail ||= this.debugGroups.at(-1)!.detail;
    this.commands.push(command);
  }

  /** A command's `detail` with these fields, and the debug group that it is in. */
  detailWith(fields: object): number {
    return this.device.capture.writer.intern(
      JSON.stringify({ debugGroup: this.debugGroups.at(-1)?.path, ...fields }),
    );
  }

  /** Queries for the next command, unless it cannot be timed. */
  takePair(): QueryPair | undefined {
    return this.state === 'open' ? this.device.timing?.timer.take() : undefined;
  }

  discard(pair: QueryPair | undefined): void {
    if (pair !== undefined) this.device.timing?.timer.discard(pair);
  }
}
