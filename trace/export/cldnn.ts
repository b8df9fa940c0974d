import { CommandKind, NO_ROW, SyncKind } from '../model/kinds.ts';
import type { Trace } from '../model/trace.ts';
import { dependencyStamps, hasBarrier } from './command-facts.ts';
import { convertingOnce } from './text-chunks.ts';

const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
const list = (numbers: number[]): string => `(${numbers.join(', ')})`;

/** The engine log of clDNN. It knows only kernels, so other commands become markers or, out of order, gaps. */
export function* cldnnLines(trace: Trace): Generator<string> {
  const { commands, info } = trace;
  const outOfOrder = info.order === 'out-of-order' || info.order === 'waves';
  // clDNN prints no dependencies out of order. A log from a build patched to print them keeps them.
  const listsDependencies = !outOfOrder || info.format === 'cldnn';
  const stamps = loggedStamps(trace, outOfOrder);
  const nameOf = convertingOnce(trace.strings, loggedName);
  const syncLines = syncLinesByCommand(trace, outOfOrder ? awaitedStamps(trace, stamps) : stamps);

  yield* headerLines(trace, outOfOrder);
  yield syncLines.get(NO_ROW) ?? '';
  for (let row = 0; row < commands.count; row++) {
    const stamp = stamps[row];
    const deps = list(listsDependencies ? dependencyStamps(trace, row, stamps) : []);
    if (outOfOrder && hasBarrier(trace, row)) yield `[${barrierStamp(trace, stamps, row)}] Barrier\n`;
    if (commands.kind[row] === CommandKind.kernel) {
      yield `[${stamp}] ${nameOf(commands.name[row])}, ${workSizes(trace, row)}, deps: ${deps}\n`;
    } else if (!outOfOrder) {
      yield `[${stamp}] Marker with dependencies: ${deps}\n`;
    }
    yield syncLines.get(row) ?? '';
  }
}

/** A bracketed number in a name would read as a stamp. */
function loggedName(name: string): string {
  return (
    oneLine(name)
      .trim()
      .replace(/\[(\d+)\] /g, '($1) ') || 'kernel'
  );
}

/** Out of order, a marker is nothing but its barrier, and shares its stamp. */
function isBareBarrier({ commands }: Trace, row: number): boolean {
  return commands.kind[row] === CommandKind.marker;
}

/** The trace's own stamps, moved up only where a barrier has no room for its own. */
function loggedStamps(trace: Trace, outOfOrder: boolean): Uint32Array {
  const stamps = trace.commands.stamp.slice(0, trace.commands.count);
  let previous = 0;
  for (let row = 0; row < stamps.length; row++) {
    const step = outOfOrder && hasBarrier(trace, row) && !isBareBarrier(trace, row) ? 2 : 1;
    previous = stamps[row] = Math.max(stamps[row], previous + step);
  }
  return stamps;
}

/** Out of order, a wait for a command that has no line names the last line before it. */
function awaitedStamps(trace: Trace, stamps: Uint32Array): Uint32Array {
  let logged = 0;
  return stamps.map((stamp, row) => {
    if (trace.commands.kind[row] === CommandKind.kernel) logged = stamp;
    else if (hasBarrier(trace, row)) logged = barrierStamp(trace, stamps, row);
    return logged;
  });
}

function barrierStamp(trace: Trace, stamps: Uint32Array, row: number): number {
  return isBareBarrier(trace, row) ? stamps[row] : stamps[row] - 1;
}

function* headerLines({ info, properties }: Trace, outOfOrder: boolean): Generator<string> {
  // The keys, misspelt ones included, are clDNN's. What the trace does not know stays empty.
  const sections: Record<string, Record<string, string>> = {
    'Engine configuration': {
      profiling: String(info.timing !== 'off'),
      'meaningful names': 'true',
      'dump custom program': 'false',
      'device type': '',
      'vendor type': '',
      'compiler options': '',
      'single kernel name': '',
      'out-of-order': String(outOfOrder),
      'engine log': '',
      'sources dumps': '',
    },
    'Engine info': {
      'device id': info.adapter?.name ?? '',
      'cores count': '',
      'core frequencey': '',
      'max work group size': '',
      'local memory size': '',
      fp16: '',
      'fp16 denorms': '',
      'subgroups short': '',
      'used defined context': '',
    },
  };
  for (const [section, defaults] of Object.entries(sections)) {
    const own = properties.filter((property) => property.section === section);
    const values = new Map(info.format === 'cldnn' && own.length > 0 ? [] : Object.entries(defaults));
    for (const { key, value } of own) values.set(key, value);
    // It must describe the lines below, whatever the first of several engines said.
    if (info.format !== 'cldnn' && values.has('out-of-order')) values.set('out-of-order', String(outOfOrder));
    yield `${section}:\n`;
    for (const [key, value] of values) yield `    ${oneLine(key)}: ${oneLine(value)}\n`;
    yield '\n';
  }
}

function workSizes({ commands, programs, strings }: Trace, row: number): string {
  // An OpenCL log's own ranges, which may have fewer than three dimensions.
  const logged = /^\{"gws":\[([\d,]*)\],"lws":\[([\d,]*)\]/.exec(strings[commands.detail[row]]);
  if (logged) return `gws: (${logged[1].replaceAll(',', ', ')}), lws: (${logged[2].replaceAll(',', ', ')})`;

  const program = commands.program[row];
  if (program === NO_ROW || programs.localX[program] === 0) return 'gws: (), lws: ()';
  const local = [programs.localX[program], programs.localY[program], programs.localZ[program]];
  const groups = [commands.groupsX[row], commands.groupsY[row], commands.groupsZ[row]];
  const global = groups[0] === 0 ? [] : groups.map((count, axis) => count * local[axis]);
  return `gws: ${list(global)}, lws: ${list(local)}`;
}

/** The flushes and waits that follow each command. */
function syncLinesByCommand({ syncs, syncTargets }: Trace, stamps: Uint32Array): Map<number, string> {
  const targets: number[][] = [];
  for (let row = 0; row < syncTargets.count; row++) {
    (targets[syncTargets.sync[row]] ??= []).push(stamps[syncTargets.command[row]]);
  }
  const lines = new Map<number, string>();
  for (let sync = 0; sync < syncs.count; sync++) {
    const text =
      syncs.kind[sync] === SyncKind.flush ? 'Flush' : `Wait for events: ${list(targets[sync] ?? [])}`;
    lines.set(syncs.after[sync], `${lines.get(syncs.after[sync]) ?? ''}[0] ${text}\n`);
  }
  return lines;
}
