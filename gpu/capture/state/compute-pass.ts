import { CommandFlag, CommandKind } from '../../../trace/model/kinds.ts';
import type { QueryPair } from '../../timing/query-pool.ts';
import { isSampled } from '../capture.ts';
import type { Method } from '../patcher.ts';
import { BoundState } from './bind-group.ts';
import { Command } from './command.ts';
import type { PassTiming } from './device.ts';
import type { Encoder } from './encoder.ts';
import { MOST_GROUPS, type Pipeline } from './pipeline.ts';
import { addUse, type ResourceUse } from './resource.ts';
import { type PassNatives, stampBetweenPasses } from './stamps.ts';

const PIPELINE_BIT = 1 << MOST_GROUPS;

export type ComputeNatives = PassNatives &
  Record<'setPipeline' | 'setBindGroup' | 'pushDebugGroup' | 'popDebugGroup' | 'writeTimestamp', Method>;

export interface PassStart {
  timing: PassTiming;
  label: string | undefined;
  /** The queries that the first native pass was begun with, or that an empty pass before it began. */
  pair: QueryPair | undefined;
  /** The program's own `timestampWrites`. */
  ownWrites: GPUComputePassTimestampWrites | undefined;
}

/**
 * A `GPUComputePassEncoder`. Without timestamps inside passes, each dispatch is timed in a native pass of its
 * own: the program keeps the first, and its calls are sent on to the current one.
 */
export class ComputePass extends BoundState {
  readonly encoder: Encoder;
  current: unknown;
  /** Other state that a new native pass must be given, in the order set. */
  restoreSteps: Map<string, (pass: unknown) => void> | undefined;
  /** What the current native pass has not been given yet: a bit for each bind group, and `PIPELINE_BIT`. */
  private missing = 0;
  private readonly natives: ComputeNatives;
  private readonly label: string | undefined;
  private readonly ownWrites: PassStart['ownWrites'];
  private readonly outerDebugGroups: number;
  private timing: PassTiming;
  private unusedPair: QueryPair | undefined;
  private firstCommand: Command | undefined;
  private isEnded = false;

  constructor(encoder: Encoder, native: unknown, natives: ComputeNatives, start: PassStart) {
    super(encoder.device);
    this.encoder = encoder;
    this.current = native;
    this.natives = natives;
    this.timing = start.timing;
    this.label = start.label;
    this.ownWrites = start.ownWrites;
    this.unusedPair = start.pair;
    this.outerDebugGroups = encoder.debugGroups.length;
  }

  /** The native pass for a call that sets a pipeline or bind group: after a dispatch, that of the next one. */
  passToSet(): unknown {
    if (this.timing === 'split') this.startTiming();
    return this.current;
  }

  override setPipeline(native: unknown): void {
    this.missing &= ~PIPELINE_BIT;
    super.setPipeline(native);
  }

  override setBindGroup(index: number, native: GPUBindGroup | null, offsets: number[] | undefined): void {
    this.missing &= ~(1 << index);
    super.setBindGroup(index, native, offsets);
  }

  /** The native pass for a dispatch, which is timed from here. */
  passToDispatch(): unknown {
    if (this.timesDispatches && this.pipeline !== undefined) this.startTiming();
    if (this.missing !== 0) this.restoreMissing();
    return this.current;
  }

  afterDispatch(): Command {
    const { encoder, pipeline } = this;
    const pair = this.timesDispatches ? this.unusedPair : undefined;
    if (pair !== undefined) {
      this.unusedPair = undefined;
      if (this.timing === 'inside')
        this.natives.writeTimestamp.call(this.current, pair.querySet, pair.endOfPassWriteIndex);
    }
    const { capture } = encoder.device;
    const command = new Command(CommandKind.kernel, 0, pipeline ? this.usesOfDispatch(pipeline) : []);
    command.pair = pair;
    if (pipeline !== undefined) {
      command.name = pipeline.nameText ||= capture.text(pipeline.name);
      command.program = pipeline.key.program;
      if (isSampled(pipeline.dispatches++)) command.location = capture.location();
    }
    if (this.firstCommand === undefined) {
      this.firstCommand = command;
      command.flags = CommandFlag.startsPass;
    } else if (this.timing === 'whole') this.firstCommand.timingFlags = CommandFlag.timesWholePass;
    // Without a pipeline, or after the end, it is an error and runs nothing.
    if (pipeline !== undefined && !this.isEnded) encoder.add(command);
    return command;
  }

  /** Call after the native pass has ended. */
  ended(): void {
    if (this.isEnded) return;
    this.isEnded = true;
    const { encoder, natives, ownWrites, unusedPair, firstCommand, timing } = this;
    this.timing = 'off';
    encoder.debugGroups.length = Math.min(encoder.debugGroups.length, this.outerDebugGroups);
    if (encoder.state !== 'in-pass') return;
    encoder.state = 'open';
    if (timing === 'split' && ownWrites?.endOfPassWriteIndex !== undefined) {
      // The program's end query was written when its first native pass ended. This writes it again.
      stampBetweenPasses(natives, encoder, ownWrites, 'endOfPassWriteIndex');
    }
    if (timing !== 'whole' || firstCommand === undefined) return encoder.discard(unusedPair);
    firstCommand.pair = unusedPair;
    if (ownWrites && unusedPair) stampBetweenPasses(natives, encoder, unusedPair, 'endOfPassWriteIndex');
  }

  private usesOfDispatch(pipeline: Pipeline): readonly ResourceUse[] {
    if (pipeline.groups.length === 1) return this.usesOfGroup(pipeline, pipeline.groups[0]);
    const uses: ResourceUse[] = [];
    for (const index of pipeline.groups)
      for (const use of this.usesOfGroup(pipeline, index)) addUse(uses, use);
    return uses;
  }

  private get timesDispatches(): boolean {
    return this.timing === 'split' || this.timing === 'inside';
  }

  private startTiming(): void {
    const { state, device } = this.encoder;
    // A pair is at hand in a new native pass, and after a dispatch that threw.
    if (this.unusedPair !== undefined || device.timing === undefined || state !== 'in-pass') return;
    const pair = (this.unusedPair = device.timing.timer.take());
    if (this.timing === 'split') this.split(pair);
    else this.natives.writeTimestamp.call(this.current, pair.querySet, pair.beginningOfPassWriteIndex);
  }

  private split(timestampWrites: QueryPair): void {
    const { natives, encoder, label, outerDebugGroups } = this;
    const { debugGroups } = encoder;
    for (let depth = outerDebugGroups; depth < debugGroups.length; depth++)
      natives.popDebugGroup.call(this.current);
    natives.end.call(this.current);

    const pass = natives.beginComputePass.call(encoder.native, { label, timestampWrites });
    this.current = pass;
    this.missing = ~0;
    for (let depth = outerDebugGroups; depth < debugGroups.length; depth++) {
      natives.pushDebugGroup.call(pass, debugGroups[depth].name);
    }
    this.restoreSteps?.forEach((restore) => restore(pass));
  }

  private restoreMissing(): void {
    const { natives, current, missing, nativePipeline, slots } = this;
    this.missing = 0;
    if (missing & PIPELINE_BIT && nativePipeline) natives.setPipeline.call(current, nativePipeline);
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index];
      if ((missing & (1 << index)) === 0 || !slot?.native) continue;
      if (slot.offsets === undefined) natives.setBindGroup.call(current, index, slot.native);
      else natives.setBindGroup.call(current, index, slot.native, slot.offsets);
    }
  }
}
