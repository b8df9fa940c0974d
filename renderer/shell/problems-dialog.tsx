import { type ReactElement, useState } from 'react';
import { formatCount } from '../../trace/format/units.ts';
import { closeDialog } from '../actions/ui-state.ts';
import { Dialog } from '../components/dialog.tsx';
import { currentTrace } from '../state/index.ts';

export function ProblemsDialog(): ReactElement {
  const [{ problems, errors }] = useState(currentTrace);
  const rows = [
    ...errors.map(({ location, message }) => ({ where: location ?? 'Program', message })),
    ...problems.map(({ line, message, count = 1 }) => ({
      where: line === null ? 'File' : `Line ${line}`,
      message: count > 1 ? `${message} (${formatCount(count)} times)` : message,
    })),
  ];
  return (
    <Dialog title="Problems" widthPx={760} onClose={closeDialog}>
      <dl className="problem-list" tabIndex={0}>
        {rows.map(({ where, message }, index) => (
          <div key={index}>
            <dt className="muted">{where}</dt>
            <dd>{message}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
