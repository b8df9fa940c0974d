import { linkOf } from '../../trace/analysis/graph/links.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatBytes, formatDuration } from '../../trace/format/units.ts';
import { CacheEventKind, CommandFlag, kindNames, NO_ROW, SyncKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { firstEdgeInto } from '../../trace/store/edge-lookup.ts';
import { commandKindNames, commandName, formatPosition, spanKindNames } from '../timeline/describe.ts';
import type { Line } from './log-lines.ts';

const LISTED_DEPENDENCIES = 8;
const DETAIL_LETTERS = 400;
const cacheEventNames = kindNames(CacheEventKind);

export const logColumns = ['stamp', 'time', 'barrier', 'kind', 'name', 'duration', 'details'] as const;

/** Empty where the source does not say. */
export type LineText = Partial<Record<(typeof logColumns)[number], string>>;

/** Always milliseconds, to the microsecond, so that the digits line up. */
export function formatLogTime(timeUs: number): string {
  return formatPosition('time', timeUs, 1, 1e3);
}

function times(startUs: number, durationUs: number): LineText {
  return {
    time: Number.isNaN(startUs) ? '' : formatLogTime(startUs),
    duration: Number.isNaN(durationUs) ? '' : formatDuration(durationUs),
  };
}

/** A JSON object without its punctuation. */
function plainDetail(json: string): string {
  return json
    .slice(1, DETAIL_LETTERS)
    .replace(/}$/, '')
    .replaceAll(',"', ', ')
    .replaceAll('":', ': ')
    .replaceAll('"', '');
}

function trackName({ tracks, strings }: Trace, track: number): string {
  return track === NO_ROW ? '' : strings[tracks.name[track]].trim();
}

function dependencies(trace: Trace, row: number): string {
  const first = firstEdgeInto(trace, row);
  const count = firstEdgeInto(trace, row + 1) - first;
  const listed = Array.from({ length: Math.min(count, LISTED_DEPENDENCIES) }, (_, index) => {
    const { command, resource } = linkOf(trace, first + index, 'from');
    return `#${trace.commands.stamp[command]}${resource === null ? '' : ` (${resource})`}`;
  });
  if (count > listed.length) listed.push(`${count - listed.length} more`);
  return count === 0 ? '' : `after ${listed.join(', ')}`;
}

function commandText(trace: Trace, row: number): LineText {
  const { stamp, kind, flags, startUs, durationUs, bytes, groupsX, groupsY, groupsZ } = trace.commands;
  const details = [
    flags[row] & CommandFlag.failed ? 'failed' : '',
    flags[row] & CommandFlag.timesWholePass ? 'time of the whole pass' : '',
    Number.isNaN(bytes[row]) ? '' : formatBytes(bytes[row]),
    groupsX[row] === 0 ? '' : `${groupsX[row]}×${groupsY[row]}×${groupsZ[row]} groups`,
    dependencies(trace, row),
    plainDetail(trace.strings[trace.commands.detail[row]]),
  ];
  return {
    stamp: `#${stamp[row]}`,
    ...times(startUs[row], durationUs[row]),
    barrier: flags[row] & CommandFlag.barrier ? 'barrier' : '',
    kind: commandKindNames[kind[row]],
    name: shortName(commandName(trace, row)),
    details: details.filter(Boolean).join(' · '),
  };
}

export function textOf(trace: Trace, { table, row }: Line): LineText {
  const { spans, syncs, cacheEvents, strings } = trace;
  if (table === 'commands') return commandText(trace, row);
  if (table === 'cacheEvents') {
    return {
      ...times(cacheEvents.timeUs[row], cacheEvents.costUs[row]),
      kind: cacheEventNames[cacheEvents.kind[row]],
      name: strings[cacheEvents.cache[row]],
      details: strings[cacheEvents.key[row]],
    };
  }
  const span = table === 'syncs' ? syncs.span[row] : row;
  const syncKind = syncs.kind[row] === SyncKind.wait ? 'wait' : 'flush';
  if (span === NO_ROW) return { kind: syncKind };
  return {
    ...times(spans.startUs[span], spans.durationUs[span]),
    kind: table === 'syncs' ? syncKind : spanKindNames[spans.kind[row]],
    name: shortName(strings[spans.name[span]]),
    details: trackName(trace, spans.track[span]),
  };
}
