import type { ReactElement } from 'react';
import { formatBytes, formatDuration } from '../../trace/format/units.ts';
import { CacheEventFlag, kindNames, NO_ROW, ResourceKind, SpanKind } from '../../trace/model/kinds.ts';
import { currentTrace } from '../state/index.ts';
import { spanRelations } from '../timeline/span-relations.ts';
import { cacheEventNames, Related } from './event-link.tsx';
import { Fields, formatInstant, Section, trackName } from './parts.tsx';
import { EventRecord } from './record.tsx';
import { Source } from './source.tsx';
import { Wgsl } from './wgsl.tsx';

const MOST_LINKS = 12;

export function SpanDetails({ row }: { row: number }): ReactElement {
  const trace = currentTrace();
  const { spans, strings } = trace;
  const { enqueued, awaited, comesFrom, leadsTo } = spanRelations(trace, row, MOST_LINKS);
  return (
    <>
      <Section title="Span">
        <Fields
          fields={[
            ['Kind', kindNames(SpanKind)[spans.kind[row]]],
            [
              'Duration',
              spans.kind[row] !== SpanKind.instant && formatDuration(spans.durationUs[row]),
              'measured',
            ],
            ['Start', formatInstant(spans.startUs[row])],
            ['Track', trackName(spans.track[row])],
          ]}
        />
      </Section>
      <Related table="commands" title="Enqueued" rows={enqueued} />
      <Related table="commands" title="Waited for" rows={awaited} />
      <Related table="spans" title="Comes from" rows={comesFrom} />
      <Related table="spans" title="Leads to" rows={leadsTo} />
      <Source location={strings[spans.location[row]]} />
      <EventRecord table="spans" row={row} />
    </>
  );
}

export function CacheEventDetails({ row }: { row: number }): ReactElement {
  const { cacheEvents: events, programs, strings } = currentTrace();
  const has = (flag: number): boolean => (events.flags[row] & flag) !== 0;
  return (
    <>
      <Section title="Cache event">
        <Fields
          fields={[
            ['Cache', strings[events.cache[row]]],
            ['Result', cacheEventNames[events.kind[row]]],
            ['Cost', formatDuration(events.costUs[row]), 'measured'],
            ['Time', formatInstant(events.timeUs[row])],
            ['Thread', trackName(events.thread[row])],
            ['Avoidable', has(CacheEventFlag.avoidable) && 'an identical object was made before'],
            ['Nested', has(CacheEventFlag.nested) && 'its cost is part of another event'],
          ]}
        />
      </Section>
      <Section title="Key">
        <pre className="code wrapped">{strings[events.key[row]]}</pre>
      </Section>
      <Source location={strings[events.location[row]]} />
      {events.program[row] !== NO_ROW && <Wgsl code={strings[programs.code[events.program[row]]]} />}
    </>
  );
}

export function AllocationDetails({ row }: { row: number }): ReactElement {
  const { allocations, resources, strings } = currentTrace();
  const bytes = allocations.deltaBytes[row];
  return (
    <>
      <Section title={bytes < 0 ? 'Release' : 'Allocation'}>
        <Fields
          fields={[
            ['Resource', kindNames(ResourceKind)[resources.kind[allocations.resource[row]]]],
            ['Size', formatBytes(Math.abs(bytes)), 'measured'],
            ['Time', formatInstant(allocations.timeUs[row])],
          ]}
        />
      </Section>
      <Source location={strings[allocations.location[row]]} />
    </>
  );
}
