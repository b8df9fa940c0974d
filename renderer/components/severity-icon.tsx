import { Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Finding } from '../../trace/analysis/index.ts';

const looks = {
  high: { Icon: OctagonAlert, colour: 'var(--danger)' },
  medium: { Icon: TriangleAlert, colour: 'var(--warning)' },
  low: { Icon: Info, colour: 'var(--text-muted)' },
};

export function SeverityIcon({ severity }: Pick<Finding, 'severity'>): ReactElement {
  const { Icon, colour } = looks[severity];
  return <Icon color={colour} role="img" aria-label={`${severity} severity`} />;
}
