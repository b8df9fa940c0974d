import { plural } from '../../trace/format/plural.ts';
import { formatBytes, formatCount, formatDuration } from '../../trace/format/units.ts';
import { CommandFlag, CommandKind, kindNames, SpanKind, SyncKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import type { AxisKind, Interval } from './index/axis.ts';
import type { Place } from './store.ts';

export const commandKindNames = kindNames(CommandKind);
export const spanKindNames = kindNames(SpanKind);

const timeUnits = [
  { name: 's', us: 1e6 },
  { name: 'ms', us: 1e3 },
  { name: 'µs', us: 1 },
];

/** A point on the axis, with the digits that it takes to tell points `step` apart, up to `largest`. */
export function formatPosition(axis: AxisKind, x: number, step: number, largest = Math.abs(x)): string {
  if (axis === 'order') return formatCount(x);
  const unit = timeUnits.find(({ us }) => largest >= us) ?? timeUnits[2];
  const decimals = Math.max(0, Math.min(9, Math.ceil(-Math.log10(step / unit.us) - 1e-9)));
  const [whole, fraction] = (x / unit.us).toFixed(decimals).split('.');
  const digits = whole.replace(/\B(?=(\d{3})+$)/g, ',');
  return `${digits}${fraction ? `.${fraction.replace(/\d{3}(?=\d)/g, '$&\u2009')}` : ''} ${unit.name}`;
}

export function formatLength(axis: AxisKind, { start, end }: Interval): string {
  return axis === 'order' ? plural(Math.round(end - start), 'command') : formatDuration(end - start);
}

/** A counter's value at a node of its lane. */
export function formatSample({ strings, tracks, counters }: Trace, { band, lane, place }: Place): string {
  const { kind, owner } = band;
  // A lane's weights are single precision, which is too coarse for a number that shows every digit.
  const value = kind === 'memory' ? lane.weight[place] : counters.value[lane.row[place]];
  const unit = kind === 'memory' ? 'bytes' : strings[tracks.unit[owner]];
  if (unit === 'bytes') return formatBytes(value);
  const number = Math.abs(value) >= 1000 ? formatCount(value) : String(Number(value.toPrecision(4)));
  return `${number} ${unit}`.trim();
}

export function commandName({ commands, strings }: Trace, row: number): string {
  return strings[commands.name[row]] || commandKindNames[commands.kind[row]];
}

/** What the command's time belongs to. */
export function timedName(trace: Trace, row: number): string {
  return (
    (trace.commands.flags[row] & CommandFlag.timesWholePass ? 'pass with ' : '') + commandName(trace, row)
  );
}

export interface Description {
  name: string;
  facts: string[];
}

function timeFacts(startUs: number, durationUs: number, durationNote = ''): string[] {
  return [
    ...(Number.isNaN(durationUs) ? [] : [formatDuration(durationUs) + durationNote]),
    ...(Number.isNaN(startUs)
      ? []
      : [`at ${formatPosition('time', startUs, Math.min(1000, durationUs / 10 || 1))}`]),
  ];
}

export function describeCommand(trace: Trace, row: number): Description {
  const { kind, stamp, flags, startUs, durationUs, bytes } = trace.commands;
  const passNote = flags[row] & CommandFlag.timesWholePass ? ' for its whole pass' : '';
  const facts = [
    `${commandKindNames[kind[row]]} #${stamp[row]}`,
    ...timeFacts(startUs[row], durationUs[row], passNote),
  ];
  if (!Number.isNaN(bytes[row])) facts.push(formatBytes(bytes[row]));
  if (flags[row] & CommandFlag.barrier) {
    facts.push(trace.info.barriers === 'modelled' ? 'after a modelled barrier' : 'after a barrier');
  }
  if (flags[row] & CommandFlag.failed) facts.push('failed');
  return { name: commandName(trace, row), facts };
}

export function nameAt(trace: Trace, { band, lane, place }: Place): string {
  const row = lane.row[place];
  switch (band.kind) {
    case 'commands':
    case 'byName':
      return timedName(trace, row);
    case 'barriers':
      return `Barrier before ${commandName(trace, row)}`;
    case 'spans':
      return trace.strings[trace.spans.name[row]];
    case 'misses':
      return trace.strings[trace.cacheEvents.key[row]];
    case 'syncs':
      return trace.syncs.kind[row] === SyncKind.wait ? 'Host wait' : 'Flush';
    case 'counter':
    case 'memory':
      return formatSample(trace, { band, lane, place });
  }
}

/** For the hover card, and for a screen reader. */
export function describe(trace: Trace, at: Place): Description {
  const { spans, cacheEvents, strings } = trace;
  const row = at.lane.row[at.place];
  const facts = (): string[] => {
    switch (at.band.kind) {
      case 'spans':
        return [spanKindNames[spans.kind[row]], ...timeFacts(spans.startUs[row], spans.durationUs[row])];
      case 'misses':
        return [
          `miss in ${strings[cacheEvents.cache[row]]}`,
          ...timeFacts(cacheEvents.timeUs[row], cacheEvents.costUs[row]),
        ];
      case 'syncs':
        return [];
      case 'counter':
      case 'memory':
        return timeFacts(at.lane.start[at.place], NaN);
      default:
        return describeCommand(trace, row).facts;
    }
  };
  return { name: nameAt(trace, at), facts: facts() };
}
