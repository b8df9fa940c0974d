import type { ReactElement } from 'react';
import { plural } from '../../trace/format/plural.ts';
import { formatCount } from '../../trace/format/units.ts';
import { currentTrace, useAnalysis, useSession } from '../state/index.ts';
import { Fields, Section } from './parts.tsx';

const timings = { kernel: 'each kernel', pass: 'each pass', off: 'off' };

/** What the run was, and what its source lacks. */
export function RunDetails(): ReactElement {
  // The trace changes every frame of a live run; the analysis gives a calmer beat.
  const { steps, criticalPath } = useAnalysis(({ whole }) => whole) ?? {};
  const parallelism = criticalPath?.parallelism;
  const run = useSession(({ session }) => session?.current);
  const { info, properties, lacks, end, commands, spans, cacheEvents } = currentTrace();
  const { adapter } = info;
  const sections = [...new Set(properties.map(({ section }) => section))];
  return (
    <>
      <header className="view-bar">
        <h2>This run</h2>
      </header>
      <div className="inspector-section">
        <Fields
          fields={[
            ['Producer', info.producer],
            ['Adapter', adapter && `${adapter.name}${adapter.software ? ', a software adapter' : ''}`],
            ['Backend', adapter?.backend],
            ['Order', info.order],
            ['Timing', info.timing && timings[info.timing]],
            ['Commands', formatCount(commands.count)],
            ['Spans', spans.count > 0 && formatCount(spans.count)],
            ['Cache events', cacheEvents.count > 0 && formatCount(cacheEvents.count)],
            ['Steps', steps && formatCount(steps.count)],
            ['Warm-up', steps?.warmUpCount && plural(steps.warmUpCount, 'step')],
            ['Parallelism', parallelism && `at most ${parallelism.toFixed(1)}×`, 'modelled'],
            ['Exit status', end?.signal ?? end?.exitCode?.toString()],
            [run?.request ? 'Saved to' : 'File', run && <code>{run.path}</code>],
          ]}
        />
      </div>
      {lacks.length > 0 && (
        <Section title="What it lacks">
          <ul className="evidence">
            {lacks.map(({ message }, index) => (
              <li key={index}>{message}</li>
            ))}
          </ul>
        </Section>
      )}
      {sections.map((name) => (
        <Section key={name} title={name}>
          <Fields
            fields={properties
              .filter(({ section }) => section === name)
              .map(({ key, value }) => [key, value])}
          />
        </Section>
      ))}
    </>
  );
}
