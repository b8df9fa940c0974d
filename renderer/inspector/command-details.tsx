import { type ReactElement, useState } from 'react';
import { type CommandExplanation, explainCommand, type Link } from '../../trace/analysis/index.ts';
import { formatBytes, formatCount, formatDuration } from '../../trace/format/units.ts';
import { CommandFlag, NO_ROW } from '../../trace/model/kinds.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { currentTrace, useAnalysis } from '../state/index.ts';
import { commandKindNames } from '../timeline/describe.ts';
import { words } from '../views/wording.ts';
import { EventLink, Related } from './event-link.tsx';
import { type Field, Fields, formatInstant, Section, trackName } from './parts.tsx';
import { EventRecord } from './record.tsx';
import { Source } from './source.tsx';
import { Wgsl } from './wgsl.tsx';

const FIRST_LINKS = 5;

const flagNotes: Record<keyof typeof CommandFlag, string | null> = {
  barrier: null,
  runtimeBarrier: 'the runtime adds a barrier (modelled)',
  startsPass: 'starts a pass',
  timesWholePass: 'its time is that of its whole pass',
  badTiming: 'the device gave an impossible time',
  failed: 'failed',
};

function Links({
  title,
  links,
  count,
}: {
  title: string;
  links: Link[];
  count: number;
}): ReactElement | null {
  const [showsAll, setShowsAll] = useState(false);
  if (count === 0) return null;
  return (
    <Section title={`${title} ${formatCount(count)}`}>
      {(showsAll ? links : links.slice(0, FIRST_LINKS)).map(
        ({ edge, command, reason, resource, avoidable }) => (
          <EventLink key={edge} event={{ table: 'commands', row: command }}>
            <span className="event-link-note muted">
              {words(reason)}
              {resource && ` on ${resource}`}{' '}
              {avoidable !== 'no' && <span className="badge warning">avoidable: {words(avoidable)}</span>}
            </span>
          </EventLink>
        ),
      )}
      {!showsAll && links.length > FIRST_LINKS && (
        <button type="button" className="link" onClick={() => setShowsAll(true)}>
          Show {links.length - FIRST_LINKS} more
        </button>
      )}
      {showsAll && count > links.length && (
        <p className="muted">and {formatCount(count - links.length)} more</p>
      )}
    </Section>
  );
}

function fieldsOf(trace: Trace, row: number, explanation: CommandExplanation): Field[] {
  const { commands, programs, strings } = trace;
  const program = commands.program[row];
  const size = (...sides: number[]): string | false =>
    sides[0] > 0 && sides.map((side) => formatCount(side || 1)).join(' × ');
  const notes = Object.entries(CommandFlag).map(
    ([name, bit]) => commands.flags[row] & bit && flagNotes[name as keyof typeof CommandFlag],
  );
  return [
    ['Kind', `${commandKindNames[commands.kind[row]]} #${commands.stamp[row]}`],
    ['Duration', formatDuration(commands.durationUs[row]), 'measured'],
    ['Start', formatInstant(commands.startUs[row])],
    ['Enqueued', !Number.isNaN(commands.enqueueUs[row]) && formatInstant(commands.enqueueUs[row])],
    ['Queued for', explanation.queuedUs !== null && formatDuration(explanation.queuedUs)],
    ['Idle before', explanation.idleBeforeUs !== null && formatDuration(explanation.idleBeforeUs)],
    [
      'Slack',
      explanation.isOnCriticalPath ? 'on the critical path' : formatDuration(explanation.slackUs),
      'modelled',
    ],
    ['Size', !Number.isNaN(commands.bytes[row]) && formatBytes(commands.bytes[row])],
    ['Workgroups', size(commands.groupsX[row], commands.groupsY[row], commands.groupsZ[row])],
    [
      'Group size',
      program !== NO_ROW &&
        size(programs.localX[program], programs.localY[program], programs.localZ[program]),
    ],
    ['Entry point', program !== NO_ROW && strings[programs.entryPoint[program]]],
    ['Queue', trackName(commands.track[row])],
    ['Thread', trackName(commands.thread[row])],
    ['Notes', notes.filter(Boolean).join('; ')],
  ];
}

export function CommandDetails({ row }: { row: number }): ReactElement {
  const criticalPath = useAnalysis(({ whole }) => whole?.criticalPath ?? null);
  const trace = currentTrace();
  const { commands, programs, strings } = trace;
  const explanation = explainCommand(trace, row, criticalPath);
  const { waited, barrier, hostWaits } = explanation;
  const program = commands.program[row];
  const hostSpans = [commands.launch[row], ...hostWaits.slice(0, FIRST_LINKS)].filter(
    (span) => span !== NO_ROW,
  );
  return (
    <>
      <Section title="Why it waited" basis={waited || barrier?.forcedBy ? 'modelled' : 'unknown'}>
        {waited ? (
          <p>{waited.text}</p>
        ) : (
          !barrier && <p className="muted">The source records too little to tell.</p>
        )}
        {waited?.on && <EventLink event={waited.on} />}
        {barrier && (
          <p className="barrier-note">
            <strong>Barrier before it.</strong> {barrier.text}
          </p>
        )}
      </Section>
      <Section title="Command">
        <Fields fields={fieldsOf(trace, row, explanation)} />
      </Section>
      <Links title="Waits for" links={explanation.waitsFor} count={explanation.waitsForCount} />
      <Links title="Waited on by" links={explanation.waitedOnBy} count={explanation.waitedOnByCount} />
      <Related table="spans" title="On the host" rows={hostSpans} />
      <Source location={strings[commands.location[row]]} />
      {program !== NO_ROW && <Source title="Compiled at" location={strings[programs.location[program]]} />}
      {program !== NO_ROW && <Wgsl code={strings[programs.code[program]]} />}
      <EventRecord table="commands" row={row} />
    </>
  );
}
