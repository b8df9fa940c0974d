import { CacheEventKind, CommandKind, EdgeReason, kindNames, NO_ROW, SpanKind } from '../model/kinds.ts';
import type { Table } from '../model/schema.ts';
import type { Trace } from '../model/trace.ts';
import { flowSpans } from '../store/flow-spans.ts';
import { assignLanes, type Intervals } from './chrome-lanes.ts';
import { ChromePlaces } from './chrome-places.ts';
import { commandKindNames, hasBarrier, timesWholePass } from './command-facts.ts';
import { convertingOnce, microsecondsText } from './text-chunks.ts';

/** Kineto's categories where it has one, so that tools written for PyTorch traces find the work. */
const commandCategories: Record<keyof typeof CommandKind, string> = {
  kernel: 'kernel',
  copy: 'gpu_memcpy',
  clear: 'gpu_memset',
  upload: 'gpu_memcpy',
  readback: 'gpu_memcpy',
  render: 'gpu_render',
  marker: 'gpu_marker',
  other: 'gpu_other',
};
const spanKindNames = kindNames(SpanKind);
const reasonNames = kindNames(EdgeReason);
const cacheEventNames = kindNames(CacheEventKind);

/** Chrome Trace Event JSON, with dependencies and launches as flows. */
export function* chromeJson(trace: Trace): Generator<string> {
  const { format: _format, title: _title, ...queuescope } = trace.info;
  yield `{"queuescope":${JSON.stringify(queuescope)},"displayTimeUnit":"ns","traceEvents":[`;
  let separator = '\n';
  for (const event of new ChromeEvents(trace).all()) {
    yield separator + event;
    separator = ',\n';
  }
  yield '\n]}\n';
}

class ChromeEvents {
  private readonly trace: Trace;
  private readonly places: ChromePlaces;
  private readonly quoted: (id: number) => string;
  /** Viewers dislike negative times. */
  private readonly shiftUs: number;
  private flowCount = 0;

  constructor(trace: Trace) {
    this.trace = trace;
    this.places = new ChromePlaces(trace);
    this.quoted = convertingOnce(trace.strings, JSON.stringify);
    this.shiftUs = Math.ceil(Math.max(0, -(trace.bounds?.startUs ?? 0)));
  }

  *all(): Generator<string> {
    const spanLanes = yield* this.spans();
    yield* this.commands(spanLanes);
    yield* this.spanFlows(spanLanes);
    yield* this.counters();
    yield* this.memory();
    yield* this.caches();
    yield* this.places.metadata;
  }

  private at(timeUs: number): string {
    return `"ts":${microsecondsText(timeUs + this.shiftUs)}`;
  }

  /** Each argument has a comma in front. */
  private commonArgs({ location, detail }: Table<'spans' | 'commands'>, row: number): string {
    const source = location[row] === 0 ? '' : `,"source":${this.quoted(location[row])}`;
    return detail[row] === 0 ? source : `${source},"detail":${this.quoted(detail[row])}`;
  }

  private *spans(): Generator<string, Uint8Array> {
    const { spans, commands } = this.trace;
    const launches = new Uint8Array(spans.count);
    for (const span of commands.launch.subarray(0, commands.count)) if (span !== NO_ROW) launches[span] = 1;
    const { order, lanes } = assignLanes(spans, true);
    for (const row of order) {
      const durationUs =
        spans.kind[row] === SpanKind.instant ? null : microsecondsText(spans.durationUs[row]);
      const args = this.commonArgs(spans, row) + (launches[row] === 1 ? `,"correlation":${row}` : '');
      const shape = durationUs === null ? '"ph":"i","s":"t"' : `"ph":"X","dur":${durationUs}`;
      yield (
        `{${shape},"cat":"${spanKindNames[spans.kind[row]]}","name":${this.quoted(spans.name[row])},` +
        `${this.places.of(spans.track[row], lanes[row])},${this.at(spans.startUs[row])},` +
        `"args":{${args.slice(1)}}}`
      );
    }
    return lanes;
  }

  private *commands(spanLanes: Uint8Array): Generator<string> {
    const { commands, spans, edges } = this.trace;
    const drawn = drawnIntervals(commands);
    const { lanes } = assignLanes(drawn, false);
    const point = (row: number): string =>
      `${this.places.of(commands.track[row], lanes[row])},${this.at(drawn.startUs[row])}`;

    for (let row = 0, edge = 0; row < commands.count; row++) {
      const kind = commandKindNames[commands.kind[row]];
      const start = point(row);
      yield (
        `{"ph":"X","cat":"${commandCategories[kind]}","name":${this.quoted(commands.name[row])},` +
        `${start},"dur":${microsecondsText(drawn.durationUs[row])},"args":{${this.commandArgs(row, edge)}}}`
      );
      const launch = commands.launch[row];
      if (launch !== NO_ROW && spans.startUs[launch] <= drawn.startUs[row]) {
        const call = `${this.places.of(spans.track[launch], spanLanes[launch])},${this.at(spans.startUs[launch])}`;
        yield this.flow('ac2g', '"launch"', call, start);
      }
      for (; edge < edges.count && edges.to[edge] === row; edge++) {
        yield this.flow('dependency', `"${reasonNames[edges.reason[edge]]}"`, point(edges.from[edge]), start);
      }
    }
  }

  private commandArgs(row: number, firstEdge: number): string {
    const { commands, edges, programs } = this.trace;
    let args = `"stamp":${commands.stamp[row]},"command":"${commandKindNames[commands.kind[row]]}"`;
    let edge = firstEdge;
    for (; edge < edges.count && edges.to[edge] === row; edge++) {
      args += edge === firstEdge ? ',"deps":{' : ',';
      args += `"${commands.stamp[edges.from[edge]]}":"${reasonNames[edges.reason[edge]]}"`;
    }
    if (edge > firstEdge) args += '}';
    if (commands.launch[row] !== NO_ROW) args += `,"correlation":${commands.launch[row]}`;
    if (hasBarrier(this.trace, row)) args += ',"barrier":true';
    if (Number.isNaN(commands.durationUs[row])) args += ',"unmeasured":"start and duration"';
    else if (Number.isNaN(commands.startUs[row])) args += ',"unmeasured":"start"';
    if (timesWholePass(this.trace, row)) args += ',"timesWholePass":true';
    if (Number.isFinite(commands.bytes[row])) args += `,"bytes":${commands.bytes[row]}`;
    if (commands.groupsX[row] > 0) {
      args += `,"grid":[${commands.groupsX[row]},${commands.groupsY[row]},${commands.groupsZ[row]}]`;
    }
    const program = commands.program[row];
    if (program !== NO_ROW && programs.localX[program] > 0) {
      args += `,"block":[${programs.localX[program]},${programs.localY[program]},${programs.localZ[program]}]`;
    }
    return args + this.commonArgs(commands, row);
  }

  private *spanFlows(spanLanes: Uint8Array): Generator<string> {
    const { flows, spans } = this.trace;
    const { from, to } = flowSpans(this.trace);
    const point = (span: number, timeUs: number): string =>
      `${this.places.of(spans.track[span], spanLanes[span])},${this.at(Math.max(timeUs, spans.startUs[span]))}`;
    for (let row = 0; row < flows.count; row++) {
      if (from[row] === NO_ROW || to[row] === NO_ROW) continue;
      const name = this.quoted(flows.name[row]);
      yield this.flow('flow', name, point(from[row], flows.fromUs[row]), point(to[row], flows.toUs[row]));
    }
  }

  private flow(category: string, quotedName: string, from: string, to: string): string {
    const flow = `"cat":"${category}","name":${quotedName},"id":${++this.flowCount}`;
    return `{"ph":"s",${flow},${from}},\n{"ph":"f","bp":"e",${flow},${to}}`;
  }

  private counter(group: string, name: string, timeUs: number, values: string): string {
    return `{"ph":"C","name":${name},"pid":${this.places.pidOf(group)},"tid":0,${this.at(timeUs)},"args":{${values}}}`;
  }

  private *counters(): Generator<string> {
    const { counters, tracks, strings } = this.trace;
    for (let row = 0; row < counters.count; row++) {
      const track = counters.track[row];
      if (!Number.isFinite(counters.timeUs[row] + counters.value[row])) continue;
      const name = this.quoted(tracks.name[track]);
      yield this.counter(
        strings[tracks.group[track]],
        name,
        counters.timeUs[row],
        `"value":${counters.value[row]}`,
      );
    }
  }

  private *memory(): Generator<string> {
    const { timeUs, deltaBytes, count } = this.trace.allocations;
    const rows = Array.from({ length: count }, (_, row) => row)
      .filter((row) => Number.isFinite(timeUs[row] + deltaBytes[row]))
      .sort((a, b) => timeUs[a] - timeUs[b]);
    let liveBytes = 0;
    for (const row of rows) {
      liveBytes += deltaBytes[row];
      yield this.counter('Memory', '"Device memory"', timeUs[row], `"bytes":${liveBytes}`);
    }
  }

  /** Running totals of each kind of event, for each cache. */
  private *caches(): Generator<string> {
    const { cache, kind, timeUs, count } = this.trace.cacheEvents;
    const totals = new Map<number, number[]>();
    for (let row = 0; row < count; row++) {
      const counts = totals.get(cache[row]) ?? cacheEventNames.map(() => 0);
      totals.set(cache[row], counts);
      const value = `"${cacheEventNames[kind[row]]}":${++counts[kind[row]]}`;
      if (Number.isFinite(timeUs[row]))
        yield this.counter('Caches', this.quoted(cache[row]), timeUs[row], value);
    }
  }
}

/**
 * The format has no way to say "unknown", so a command without a start follows the one before it, and one
 * without a duration is a sliver, or a 1 µs slot in a log without any times. Its `unmeasured` argument says so.
 */
function drawnIntervals(commands: Table<'commands'>): Intervals {
  const { count, track } = commands;
  const startUs = commands.startUs.slice(0, count);
  const durationUs = commands.durationUs.slice(0, count);
  const slotUs = durationUs.every(Number.isNaN) ? 1 : 0.001;
  let endUs = startUs.find(Number.isFinite) ?? 0;
  for (let row = 0; row < count; row++) {
    if (Number.isNaN(startUs[row])) startUs[row] = endUs;
    if (Number.isNaN(durationUs[row])) durationUs[row] = slotUs;
    endUs = (Math.round(startUs[row] * 1000) + Math.round(durationUs[row] * 1000)) / 1000;
  }
  return { count, track, startUs, durationUs };
}
