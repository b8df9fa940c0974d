import type { ReactElement, ReactNode } from 'react';
import { UNKNOWN } from '../../trace/format/units.ts';
import { NO_ROW } from '../../trace/model/kinds.ts';
import { type Basis, BasisLabel } from '../components/basis.tsx';
import { currentTrace } from '../state/index.ts';
import { formatPosition } from '../timeline/describe.ts';

interface SectionProps {
  title: string;
  basis?: Basis;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, basis, actions, children }: SectionProps): ReactElement {
  return (
    <section className="inspector-section" aria-label={title}>
      <header>
        <h3 className="truncate spacer">{title}</h3>
        {basis && <BasisLabel basis={basis} />}
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A field that does not apply has a falsy value, and is left out. */
export type Field = [label: string, value: ReactNode, basis?: Basis];

export function Fields({ fields }: { fields: Field[] }): ReactElement {
  return (
    <dl className="fields">
      {fields.map(
        ([label, value, basis], index) =>
          Boolean(value) && (
            <div key={index}>
              <dt className="muted">{label}</dt>
              <dd className={value === UNKNOWN ? 'muted' : undefined}>
                {value} {basis && value !== UNKNOWN && <BasisLabel basis={basis} />}
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function trackName(track: number): string | null {
  const { tracks, strings } = currentTrace();
  return track === NO_ROW
    ? null
    : [strings[tracks.group[track]], strings[tracks.name[track]]].filter(Boolean).join(' · ');
}

/** To the nanosecond, since three digits would not tell neighbours apart. */
export function formatInstant(us: number): string {
  return Number.isNaN(us) ? UNKNOWN : formatPosition('time', us, 0.001);
}
