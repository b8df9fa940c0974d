import { NO_ROW, SpanKind } from '../../model/kinds.ts';
import type { LogOutput } from '../log-output.ts';
import type { TextWindow } from '../text-window.ts';
import { ByteMemo } from '../byte-memo.ts';
import { Counters } from './counters.ts';
import { EarlyPairs } from './early-pairs.ts';
import { Field } from './fields.ts';
import { Gathered } from './gathered.ts';
import { Intervals, type TimedEvent } from './intervals.ts';
import { unescaped } from './json-bytes.ts';
import { idOf, type Lane, type Process } from './lanes.ts';
import { Role, Side } from './rows.ts';
import { ScannedEvent } from './scanned-event.ts';
import { type Category, categoryOf, type Name, nameOf } from './vocabulary.ts';

const Phase = {
  complete: 0,
  begin: 1,
  end: 2,
  asyncBegin: 3,
  asyncEnd: 4,
  asyncInstant: 5,
  counter: 6,
  metadata: 7,
  instant: 8,
  flowBegin: 9,
  flowStep: 10,
  flowEnd: 11,
} as const;

const phases: (number | undefined)[] = [];
for (const [letters, phase] of Object.entries({
  X: Phase.complete,
  B: Phase.begin,
  E: Phase.end,
  bS: Phase.asyncBegin,
  eF: Phase.asyncEnd,
  nTp: Phase.asyncInstant,
  s: Phase.flowBegin,
  t: Phase.flowStep,
  f: Phase.flowEnd,
  C: Phase.counter,
  M: Phase.metadata,
  // Instants, samples, marks, objects, memory dumps, clock syncs, contexts and linked ids: each is a moment.
  'iIPRNODVvc()=': Phase.instant,
})) {
  for (const letter of letters) phases[letter.charCodeAt(0)] = phase;
}

/** Enough for every category of every tool. */
const MOST_NOTED_CATEGORIES = 1000;

/** Takes each scanned event by its phase. Host spans are written at once, and the rest is gathered for `link`. */
export class TraceEvents {
  private readonly gathered: Gathered;
  private readonly link: (gathered: Gathered) => void;
  private readonly intervals: Intervals;
  private readonly counters: Counters;
  private readonly earlyPairs: EarlyPairs;
  private readonly texts = new ByteMemo(unescaped);
  private readonly ids = new ByteMemo(idOf);
  private readonly processes: ByteMemo<Process>;
  private readonly lanes = new ByteMemo(() => this.findLane());
  private readonly names: ByteMemo<Name>;
  private readonly categories = new ByteMemo((text) => this.noteCategory(unescaped(text)));
  /** Numbers for the ids and scopes that are text. */
  private readonly numbers = new Map<string, number>();
  private event!: ScannedEvent;

  constructor(output: LogOutput, link: (gathered: Gathered) => void) {
    const gathered = (this.gathered = new Gathered(output));
    this.link = link;
    this.intervals = new Intervals(gathered);
    this.counters = new Counters(gathered);
    this.earlyPairs = new EarlyPairs(gathered);
    this.processes = new ByteMemo((pid) => gathered.lanes.process(idOf(pid)));
    this.names = new ByteMemo((text) => nameOf(unescaped(text), (name) => output.writer.intern(name)));
  }

  scannerOf(window: TextWindow): ScannedEvent {
    return (this.event ??= new ScannedEvent(window));
  }

  addMembers(members: Record<string, unknown>): void {
    Object.assign(this.gathered.members, members);
    this.gathered.isOwnExport ||= 'queuescope' in members;
  }

  /** Takes the event that was scanned last. If it cannot, returns words that complete "This event ...". */
  add(): string | null {
    const { event, gathered } = this;
    const letter = event.window.bytes[event.starts[Field.phase]];
    const phase = event.ends[Field.phase] - event.starts[Field.phase] === 1 ? phases[letter] : undefined;
    if (phase === undefined) return 'has a phase that the format does not define';
    if (phase === Phase.metadata) return this.addMetadata();
    const category = event.lookUp(Field.category, this.categories);
    if (phase >= Phase.flowBegin && this.isRedundant(category)) return null;

    if (!(Math.abs(event.number(Field.ts)) < Number.MAX_SAFE_INTEGER)) return 'has no valid time ("ts")';
    const timeUs = gathered.output.timeUs(event.decimal.whole, event.decimal.fraction);
    const name = event.lookUp(Field.name, this.names);
    const lane = event.lookUpPair(Field.pid, Field.tid, this.lanes) ?? this.findLane();
    const timed = { event, category, name, lane, timeUs };
    if (phase !== Phase.complete) return this.addMoment(timed, phase);

    const durationUs = event.number(Field.dur);
    if (Number.isNaN(durationUs) && event.has(Field.dur)) return 'has no valid duration ("dur")';
    // Chrome and Kineto write -1 for what had not ended when recording stopped.
    this.intervals.addComplete(timed, durationUs < 0 ? NaN : durationUs);
    return null;
  }

  finish(): void {
    this.earlyPairs.finish();
    this.link(this.gathered);
  }

  private isRedundant({ hasRedundantFlows, text }: Category): boolean {
    return hasRedundantFlows || (this.gathered.isOwnExport && text === 'dependency');
  }

  private addMoment(timed: TimedEvent, phase: number): string | null {
    const { event, name, lane, timeUs } = timed;
    const { gathered, earlyPairs } = this;
    switch (phase) {
      case Phase.counter:
        return this.counters.add(event, name.text, lane.process, timeUs);
      case Phase.begin:
        earlyPairs.add(
          gathered.pairs.addMark(lane.index, 0, timeUs, Side.begin, 0, this.intervals.addBegin(timed)),
        );
        break;
      case Phase.end:
        earlyPairs.add(gathered.pairs.addMark(lane.index, 0, timeUs, Side.end, 0, NO_ROW));
        break;
      case Phase.instant:
        if (event.has(Field.totalAllocated)) this.counters.addTorchMemory(event, lane.process, timeUs);
        gathered.addSpan(lane, name.id, SpanKind.instant, timeUs, 0, event.textOffset);
        break;
      default:
        if (phase >= Phase.flowBegin) this.addFlowStep(timed, phase);
        else this.addAsync(timed, phase);
    }
    return null;
  }

  private addFlowStep({ event, category, name, lane, timeUs }: TimedEvent, phase: number): void {
    const { gathered } = this;
    const row = gathered.hold(lane, name.id, SpanKind.instant, timeUs, 0, event.textOffset);
    gathered.held.role[row] = Role.flowStep;
    const end = event.has(Field.bindingPoint) ? Side.end : Side.endBeforeSpan;
    const side = phase === Phase.flowBegin ? Side.begin : phase === Phase.flowStep ? Side.step : end;
    gathered.flows.addMark(this.scopeOf(category, lane), this.markId(), timeUs, side, name.id, row);
  }

  private addAsync({ event, category, name, lane, timeUs }: TimedEvent, phase: number): void {
    const { gathered } = this;
    let row = NO_ROW;
    if (phase !== Phase.asyncEnd) {
      const asyncLane = gathered.lanes.added(lane.process, category.asyncRowName);
      if (phase === Phase.asyncInstant) {
        return void gathered.addSpan(asyncLane, name.id, SpanKind.instant, timeUs, 0, event.textOffset);
      }
      const kind = category.isApi ? SpanKind.api : SpanKind.host;
      row = gathered.hold(asyncLane, name.id, kind, timeUs, NaN, event.textOffset);
      if (category.role === Role.mxnetOperator) gathered.held.role[row] = Role.mxnetEcho;
    }
    const side = row === NO_ROW ? Side.end : Side.begin;
    gathered.pairs.addMark(this.scopeOf(category, lane), this.markId(), timeUs, side, name.id, row);
  }

  private addMetadata(): null {
    const { event, texts } = this;
    const what = event.lookUp(Field.name, texts);
    if (what === 'thread_name') {
      const name = (this.findLane().name = event.lookUp(Field.argsName, texts));
      // Its first releases wrote no start time.
      if (/^OpenCL (?:In|Out-Of)-Order /.test(name)) this.gathered.isInterceptLayer = true;
    } else if (what === 'process_name') {
      event.lookUp(Field.pid, this.processes).name = event.lookUp(Field.argsName, texts);
    } else if (what === 'process_labels') {
      event.lookUp(Field.pid, this.processes).labels = event.lookUp(Field.labels, texts);
    } else if (what === 'clintercept_start_time') {
      this.gathered.isInterceptLayer = true;
    }
    return null;
  }

  private findLane(): Lane {
    const { event } = this;
    return this.gathered.lanes.lane(
      event.lookUp(Field.pid, this.processes),
      event.lookUp(Field.tid, this.ids),
    );
  }

  private noteCategory(text: string): Category {
    const { categories } = this.gathered;
    if (categories.size < MOST_NOTED_CATEGORIES) categories.add(text);
    return categoryOf(text);
  }

  /** An id means something within its category and, if it is local, its process. Below zero, unlike a lane's. */
  private scopeOf({ text }: Category, { process }: Lane): number {
    return this.numberOf(this.event.has(Field.localId) ? `${process.pid}\0${text}` : text);
  }

  private markId(): number {
    const field = this.event.has(Field.localId) ? Field.localId : Field.id;
    const id = this.event.number(field);
    return Number.isSafeInteger(id) && id >= 0 ? id : this.numberOf(this.event.lookUp(field, this.texts));
  }

  private numberOf(text: string): number {
    let number = this.numbers.get(text);
    if (number === undefined) this.numbers.set(text, (number = -1 - this.numbers.size));
    return number;
  }
}
