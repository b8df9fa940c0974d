import type { ReactElement } from 'react';
import type { RecentFile } from '../../main/protocol/types.ts';
import { formatBytes } from '../../trace/format/units.ts';
import './files.css';

const ageUnits = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

function formatAge(modifiedMs: number): string {
  const ageMs = Date.now() - modifiedMs;
  const unit = ageUnits.find(([, unitMs]) => ageMs >= unitMs);
  return unit ? `${Math.floor(ageMs / unit[1])} ${unit[0]} ago` : 'just now';
}

export function FileList({
  files,
  onPick,
}: {
  files: RecentFile[];
  onPick: (path: string) => void;
}): ReactElement {
  return (
    <ul className="file-list">
      {files.map(({ path, name, bytes, modifiedMs }) => (
        <li key={path}>
          <button type="button" title={path} onClick={() => onPick(path)}>
            <span className="truncate">{name}</span>
            <span className="muted">{formatBytes(bytes)}</span>
            <span className="muted">{formatAge(modifiedMs)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
