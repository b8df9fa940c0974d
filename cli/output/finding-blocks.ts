import { sep } from 'node:path';
import type { Finding } from '../../trace/analysis/index.ts';
import { formatBytes, formatDuration } from '../../trace/format/units.ts';
import type { Block } from './document.ts';

/** Shortens a `file:line` that lies in the current folder. */
export function displaySource(source: string): string {
  const folder = process.cwd() + sep;
  return source.startsWith(folder) ? source.slice(folder.length) : source;
}

export function findingBlock(finding: Finding, index: number): Block {
  const { title, rule, message, evidence, source, fix, costUs, costBytes, severity } = finding;
  const saving = costUs === null ? '' : `: could save about ${formatDuration(costUs)}`;
  const worth = costBytes === null ? saving : `: ${formatBytes(costBytes)}`;
  return {
    type: 'item',
    title: `${index + 1}. ${title} (${rule})${worth}`,
    details: [
      ...(source === null ? [] : [`At ${displaySource(source)}`]),
      severity === 'low' ? message : [message, ...evidence].join(' '),
      `Fix: ${fix}`,
    ],
    isAlarming: severity === 'high',
  };
}
