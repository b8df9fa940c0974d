import { shortName } from '../../trace/format/short-name.ts';
import { TrackKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { type Band, bandKey, type BandKind, OTHER_NAMES } from './index/band.ts';
import type { Lane } from './index/lane.ts';

export interface Track {
  key: string;
  title: string;
  /** The device or process, or what kind of track it is. */
  subtitle: string;
  /** From top to bottom. */
  bands: Band<Lane>[];
}

export function trackName({ title, subtitle }: Pick<Track, 'title' | 'subtitle'>): string {
  return `${title} ${subtitle}`.trim();
}

/** Device work comes first, as it is what a short window should show. */
const sections = ['queue', 'syncs', 'byName', 'thread', 'misses', 'memory', 'counter'] as const;
const bandOrder: BandKind[] = ['spans', 'barriers', 'commands'];

type Heading = Omit<Track, 'bands'> & { section: (typeof sections)[number] };

function headingOf({ strings, tracks }: Trace, { kind, owner }: Band<Lane>): Heading {
  const key = bandKey(kind, owner);
  switch (kind) {
    case 'syncs':
      return { key, section: kind, title: 'Flushes and waits', subtitle: '' };
    case 'byName': {
      const title = owner === OTHER_NAMES ? 'Other names' : shortName(strings[owner]) || 'Unnamed';
      return { key, section: kind, title, subtitle: '' };
    }
    case 'misses':
      return { key, section: kind, title: strings[owner], subtitle: 'misses' };
    case 'memory':
      return { key, section: kind, title: 'Device memory', subtitle: '' };
    default:
      return {
        key: kind === 'counter' ? key : `track:${owner}`,
        section: kind === 'counter' ? kind : tracks.kind[owner] === TrackKind.queue ? 'queue' : 'thread',
        title: strings[tracks.name[owner]].trim() || 'Unnamed',
        subtitle: strings[tracks.group[owner]],
      };
  }
}

/** Groups bands into tracks, in the order shown. */
export function tracksOf(trace: Trace, bands: Band<Lane>[]): Track[] {
  const tracks = new Map<string, Heading & Track>();
  for (const band of bands.toSorted((a, b) => bandOrder.indexOf(a.kind) - bandOrder.indexOf(b.kind))) {
    const heading = headingOf(trace, band);
    if (!tracks.has(heading.key)) tracks.set(heading.key, { ...heading, bands: [] });
    tracks.get(heading.key)!.bands.push(band);
  }
  const inOrder = [...tracks.values()].sort((a, b) => a.bands[0].owner - b.bands[0].owner);
  const queues = inOrder.filter((track) => track.section === 'queue');
  // A device's own annotations then come right after its queues, before the host's threads.
  const names = new Set([...queues, ...inOrder].map((track) => track.subtitle));
  const groups = new Map([...names].map((name, at) => [name, at]));
  return inOrder.sort(
    (a, b) =>
      sections.indexOf(a.section) - sections.indexOf(b.section) ||
      groups.get(a.subtitle)! - groups.get(b.subtitle)!,
  );
}
