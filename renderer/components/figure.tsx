import type { ReactElement } from 'react';
import { UNKNOWN } from '../../trace/format/units.ts';
import { type Basis, BasisLabel } from './basis.tsx';
import './card.css';

export interface FigureProps {
  label: string;
  /** Already formatted, with its unit. */
  value: string;
  basis?: Basis;
  /** Quiet words after the value. Left out when the value is unknown. */
  detail?: string;
  isDetailModelled?: boolean;
  /** What the figure means, shown on hover. */
  help?: string;
}

export function Figure({
  label,
  value,
  basis = 'measured',
  detail,
  isDetailModelled,
  help,
}: FigureProps): ReactElement {
  const isKnown = value !== UNKNOWN;
  return (
    <span className="figure" title={help} data-figure={label}>
      <span className="figure-label">
        {label} {isKnown && <BasisLabel basis={basis} />}
      </span>
      <span className="figure-value">
        <strong className={isKnown ? undefined : 'unknown'}>{value}</strong>{' '}
        {isKnown && detail && (
          <span className={isDetailModelled ? 'muted truncate modelled' : 'muted truncate'}>{detail}</span>
        )}
      </span>
    </span>
  );
}
