import type { ReactElement } from 'react';
import { formatBytes, formatDuration } from '../../trace/format/units.ts';
import { CacheEventFlag, kindNames, NO_ROW, ResourceKind, SpanKind } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { flowSpans } from '../../trace/store/flow-spans.ts';
import { currentTrace } from '../state/index.ts';
import { cacheEventNames, Related } from './event-link.tsx';
import { Fields, formatInstant, Section, trackName } from './parts.tsx';
import { EventRecord } from './record.tsx';
import { Source } from './source.tsx';
import { Wgsl } from './wgsl.tsx';

const MOST_LINKS = 12;

/** The first few rows that hold a value. A typed array's own search is fast enough for a click. */
function rowsHolding(column: Int32Array, count: number, value: number): number[] {
  const filled = column.subarray(0, count);
  const rows = [];
  let row = filled.indexOf(value);
  while (row >= 0 && rows.length < MOST_LINKS) {
    rows.push(row);
    row = filled.indexOf(value, row + 1);
  }
  return rows;
}

function awaitedBy({ syncs, syncTargets }: Trace, span: number): number[] {
  return rowsHolding(syncs.span, syncs.count, span)
    .flatMap((sync) => rowsHolding(syncTargets.sync, syncTargets.count, sync))
    .map((target) => syncTargets.command[target]);
}

/** The spans at the far ends of the flows whose near end is in this one. */
function acrossFlows(nearEnds: Int32Array, farEnds: Int32Array, span: number): number[] {
  return rowsHolding(nearEnds, nearEnds.length, span)
    .map((flow) => farEnds[flow])
    .filter((row) => row !== NO_ROW);
}

export function SpanDetails({ row }: { row: number }): ReactElement {
  const trace = currentTrace();
  const { spans, commands, strings } = trace;
  const { from, to } = flowSpans(trace);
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
      <Related table="commands" title="Enqueued" rows={rowsHolding(commands.launch, commands.count, row)} />
      <Related table="commands" title="Waited for" rows={awaitedBy(trace, row)} />
      <Related table="spans" title="Comes from" rows={acrossFlows(to, from, row)} />
      <Related table="spans" title="Leads to" rows={acrossFlows(from, to, row)} />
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
