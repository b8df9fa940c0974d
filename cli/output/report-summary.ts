import type { Analysis } from '../../trace/analysis/index.ts';
import { plural } from '../../trace/format/plural.ts';
import { formatBytes, formatCount, formatDuration } from '../../trace/format/units.ts';

/** The headline figures, as names and values. What the log lacks is left out. */
export function summaryRows(analysis: Analysis): string[][] {
  const lines: Record<string, string | null> = {
    Kernels: kernelsLine(analysis),
    Device: deviceLine(analysis),
    Steps: stepsLine(analysis),
    Dependencies: dependenciesLine(analysis),
    'Critical path': criticalPathLine(analysis),
    Barriers: barriersLine(analysis),
    Memory: memoryLine(analysis),
    Transfers: transfersLine(analysis),
  };
  return Object.entries(lines).flatMap(([name, value]) => (value === null ? [] : [[name, value]]));
}

function kernelsLine({ kernels: { count, timeUs, byName, otherWorkCount } }: Analysis): string {
  const others =
    otherWorkCount === 0
      ? ''
      : `; ${plural(otherWorkCount, 'render pass or other command', 'render passes or other commands')}`;
  if (count === 0) return `none${others}`;
  return `${plural(count, 'run')} of ${plural(byName.length, 'kernel')}, ${timeUs === null ? 'not timed' : formatDuration(timeUs)}${others}`;
}

function deviceLine({ gpu: { busyUs, idleUs, spanUs } }: Analysis): string | null {
  if (busyUs === null) return null;
  return `busy ${formatDuration(busyUs)}, idle ${formatDuration(idleUs)}, over ${formatDuration(spanUs)}`;
}

function stepsLine({ steps, scope }: Analysis): string | null {
  if (steps === null || scope !== null) return null;
  const { count, medianCommands, medianUs, p95Us, warmUpCount, warmUpUs } = steps;
  const parts = [
    medianCommands === 0
      ? formatCount(count)
      : `${formatCount(count)}, of ${plural(medianCommands, 'command')} each`,
  ];
  if (warmUpCount > 0) parts.push(`${formatCount(warmUpCount)} of warm-up took ${formatDuration(warmUpUs)}`);
  if (medianUs !== null)
    parts.push(`a steady one takes ${formatDuration(medianUs)} (p95 ${formatDuration(p95Us)})`);
  return parts.join('; ');
}

function dependenciesLine({
  dependencies: { known, edges, depth, avoidable },
  commandCount,
}: Analysis): string | null {
  if (commandCount === 0) return null;
  if (edges === null) return 'unknown';
  const avoidableEdges = avoidable.reduce((sum, { edges: count }) => sum + count, 0);
  const note = avoidableEdges === 0 ? '' : ` (${formatCount(avoidableEdges)} avoidable)`;
  return `${known === 'partial' ? 'at least ' : ''}${plural(edges, 'edge')}${note}, depth ${formatCount(depth)}`;
}

function criticalPathLine({ criticalPath, dependencies }: Analysis): string | null {
  if (criticalPath === null) return null;
  const { count, lengthUs, deviceUs, parallelism } = criticalPath;
  const length =
    lengthUs === null
      ? plural(count, 'command')
      : `${formatDuration(lengthUs)}, of which ${formatDuration(deviceUs)} on the device in ${plural(count, 'command')}`;
  const bound = dependencies.known === 'partial' ? 'at most ' : '';
  return parallelism === null ? length : `${length}; parallelism ${bound}${parallelism.toFixed(2)}`;
}

function barriersLine({
  barriers: { issued, needed, minimum, runtime, source, isLowerBound },
}: Analysis): string | null {
  if (issued === null && needed === null) return null;
  const bound = isLowerBound ? 'at least ' : '';
  const line = `issued ${formatCount(issued)}${source === 'modelled' ? ' (modelled)' : ''}, needed ${bound}${formatCount(needed)}, minimum ${bound}${formatCount(minimum)}`;
  if (runtime !== null) return `${line}; the runtime adds ${formatCount(runtime)} (modelled)`;
  return issued !== null && issued < (needed ?? 0) ? `${line}; wait lists or queue order do the rest` : line;
}

function memoryLine({ memory: { peakBytes, liveBytesAtEnd } }: Analysis): string | null {
  return peakBytes === null
    ? null
    : `peak ${formatBytes(peakBytes)}, ${formatBytes(liveBytesAtEnd)} live at the end`;
}

function transfersLine({ transfers: { uploads, readbacks, copies } }: Analysis): string | null {
  const parts = [
    { name: plural(uploads.count, 'upload'), ...uploads },
    { name: plural(readbacks.count, 'readback'), ...readbacks },
    { name: plural(copies.count, 'copy', 'copies'), ...copies },
  ].filter(({ count }) => count > 0);
  return (
    parts.map(({ name, bytes }) => (bytes === null ? name : `${name} (${formatBytes(bytes)})`)).join(', ') ||
    null
  );
}
