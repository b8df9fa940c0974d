import { CommandKind, NO_ROW, SpanKind } from '../../model/kinds.ts';
import { NumberMap } from '../number-map.ts';
import { Field } from './fields.ts';
import type { Gathered } from './gathered.ts';
import { idOf, type Lane } from './lanes.ts';
import { Role } from './rows.ts';
import type { ScannedEvent } from './scanned-event.ts';
import type { Category, Name } from './vocabulary.ts';

/** What every event but metadata has. */
export interface TimedEvent {
  event: ScannedEvent;
  category: Category;
  name: Name;
  lane: Lane;
  timeUs: number;
}

/** Sorts events that have a duration into host spans and what may be device work. */
export class Intervals {
  private readonly gathered: Gathered;
  private readonly programsByBlock = new NumberMap();
  private readonly triple = new Uint32Array(3);

  constructor(gathered: Gathered) {
    this.gathered = gathered;
  }

  addComplete(timed: TimedEvent, durationUs: number): void {
    const role = this.roleOf(timed);
    // ONNX Runtime puts the kernels of all its streams under -1.
    if (role === Role.device && timed.lane.tid === '-1') timed.lane = this.streamOf(timed);
    if (role === Role.host) this.addHostSpan(timed, durationUs);
    else if (role === Role.openclCommand && timed.name.stage !== null) this.addStage(timed, durationUs);
    else this.hold(timed, role, durationUs);
  }

  /** Returns the held row, whose duration is known once all the ends are. */
  addBegin(timed: TimedEvent): number {
    return this.hold(timed, this.roleOf(timed), NaN);
  }

  private roleOf({ event, category: { role, text }, name, lane }: TimedEvent): number {
    // ONNX Runtime also writes the fences before and after each node.
    if (role === Role.onnxNode) return name.text.endsWith('_kernel_time') ? role : Role.host;
    // Early releases of MXNet give their operators this category.
    if (text === 'category' && /^[cg]pu\//.test(lane.process.name)) return Role.mxnetOperator;
    if (text !== '') return role;
    if (event.has(Field.hloOp) || lane.process.name.startsWith('/device:')) return Role.xlaOp;
    return this.isOpenClCommand(event, name, lane) ? Role.openclCommand : Role.host;
  }

  /**
   * The Intercept Layer gives a queue a fractional tid, or up to release 3.0.3 a negative one. With
   * ChromePerformanceTimingPerKernel, the tid is the kernel's name. Commands have an id from release 3.0.1.
   */
  private isOpenClCommand(event: ScannedEvent, name: Name, lane: Lane): boolean {
    if (lane.hasFractionalTid && event.has(Field.argsId)) return true;
    if (!this.gathered.isInterceptLayer) return false;
    return lane.hasFractionalTid || lane.tid.startsWith('-') || name.text.startsWith(lane.tid);
  }

  /** The stream that the event's arguments name, or else its own row. */
  private streamOf({ event, lane }: TimedEvent): Lane {
    return event.has(Field.stream)
      ? this.gathered.lanes.lane(lane.process, idOf(event.text(Field.stream)))
      : lane;
  }

  private addHostSpan(timed: TimedEvent, durationUs: number): void {
    const { event, category, name, lane, timeUs } = timed;
    const { gathered } = this;
    const kind = spanKindOf(category, name);
    const span = gathered.addSpan(lane, name.id, kind, timeUs, durationUs, event.textOffset);
    const correlation = event.number(name.isOpenClCall ? Field.argsId : Field.correlation);
    if (category.isSync) this.addSyncRecord(timed, correlation);
    if (kind === SpanKind.annotation) return;
    if (!Number.isNaN(correlation)) gathered.addLaunch(correlation, span, lane, timeUs);
    if (kind === SpanKind.wait || (name.isOpenClCall && name.text === 'clFlush')) {
      gathered.hostSyncs.push({ name: name.text, span, startUs: timeUs, correlation });
    }
    if (name.isStreamWait) gathered.streamWaitCalls++;
    if (name.isOpenClBarrier && correlation >= 0) gathered.barrierCalls.push({ correlation, name });
  }

  private addSyncRecord(timed: TimedEvent, correlation: number): void {
    const { event, name } = timed;
    this.gathered.syncRecords.push({
      name: name.text,
      // Recent releases draw these on a row of their own, beside the stream's.
      lane: name.text === 'Stream Sync' ? this.streamOf(timed) : timed.lane,
      correlation,
      eventStream: idOf(event.text(Field.waitOnStream)),
      eventRecord: event.number(Field.eventRecord),
    });
  }

  private addStage(timed: TimedEvent, durationUs: number): void {
    const { lanes, queuedUs, output } = this.gathered;
    const { stage, text: stagedText } = timed.name;
    const id = timed.event.number(Field.argsId);
    if (stage === 'Queued' && id >= 0) queuedUs.set(id, timed.timeUs);
    if (stage !== 'Execution') return;
    const text = stagedText.slice(0, stagedText.lastIndexOf(' ('));
    const name = { ...timed.name, text, id: output.writer.intern(text) };
    // The rows of stage mode are one for each command.
    const lane = lanes.added(timed.lane.process, 'All queues');
    this.hold({ ...timed, name, lane }, Role.openclCommand, durationUs);
  }

  private hold(
    { event, category, name, lane, timeUs }: TimedEvent,
    role: number,
    durationUs: number,
  ): number {
    const { gathered, triple } = this;
    const { held } = gathered;
    const row = gathered.hold(
      lane,
      name.id,
      spanKindOf(category, name),
      timeUs,
      durationUs,
      event.textOffset,
    );
    if (role === Role.host) return row;
    if (role === Role.openclCommand) gathered.openclNames.set(name.id, name.text);
    held.role[row] = role;
    held.commandKind[row] = commandKindOf(category, name);
    held.correlation[row] = event.number(role === Role.openclCommand ? Field.argsId : Field.correlation);
    held.bytes[row] = event.number(Field.bytes);
    if (event.has(Field.block)) held.program[row] = this.programOf(event);
    if (event.has(Field.grid)) {
      event.readTriple(Field.grid, triple);
      held.groupsX[row] = triple[0];
      held.groupsY[row] = triple[1];
      held.groupsZ[row] = triple[2];
    }
    if (role === Role.tensorflowOp || gathered.isOwnExport) gathered.args[row] = event.args();
    return row;
  }

  /** Kernels with the same block size share a program, which says nothing else. */
  private programOf(event: ScannedEvent): number {
    const { triple } = this;
    event.readTriple(Field.block, triple);
    const key = triple[0] + triple[1] * 2 ** 17 + triple[2] * 2 ** 34;
    let program = this.programsByBlock.get(key);
    if (program === NO_ROW) {
      program = this.gathered.output.writer.programs.append({
        localX: triple[0],
        localY: triple[1],
        localZ: triple[2],
      });
      this.programsByBlock.set(key, program);
    }
    return program;
  }
}

function spanKindOf(category: Category, name: Name): number {
  return (
    category.spanKind ?? (category.isApi && name.spanKind === SpanKind.host ? SpanKind.api : name.spanKind)
  );
}

function commandKindOf({ role, commandKind, text }: Category, name: Name): number {
  if (role !== Role.device || name.isOnnxCopy) return name.commandKind ?? CommandKind.kernel;
  return (
    commandKind ?? name.commandKind ?? (text === 'mtia_ccp_events' ? CommandKind.other : CommandKind.copy)
  );
}
