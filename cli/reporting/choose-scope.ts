import { findSteps, type Scope, scopeOfSteps } from '../../trace/analysis/index.ts';
import { formatCount, formatDuration } from '../../trace/format/units.ts';
import type { Trace } from '../../trace/model/trace.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { parseQuantity } from './quantity.ts';

export interface ScopeOptions {
  range?: string;
  step?: string;
  commands?: string;
}

export function chooseScope(trace: Trace, { range, step, commands }: ScopeOptions): Scope | null {
  if (range !== undefined) return timeScope(trace, range);
  if (step !== undefined) return stepScope(trace, step);
  if (commands === undefined) return null;
  const [first, last] = numbered(commands, trace.commands.count, '--commands');
  return { axis: 'order', start: first, end: last + 1 };
}

function timeScope({ bounds }: Trace, range: string): Scope {
  if (bounds === null) throw new UserError('This log has no times. Choose a part with --commands or --step.');
  const ends = range.split('..');
  const start = ends[0] === '' ? bounds.startUs : parseQuantity(ends[0], 'us');
  // A scope leaves out its end, which an open range must not.
  const end = ends[1] === '' ? bounds.endUs + 0.001 : parseQuantity(ends[1] ?? '', 'us');
  if (ends.length !== 2 || start === null || end === null)
    throw new UserError('--range takes two times with units, such as 10ms..1.5s.');
  if (start >= end || start > bounds.endUs || end <= bounds.startUs) {
    throw new UserError(
      `--range holds nothing: this trace runs from ${formatDuration(bounds.startUs)} to ${formatDuration(bounds.endUs)}.`,
    );
  }
  return { axis: 'time', start, end };
}

function stepScope(trace: Trace, step: string): Scope {
  const steps = findSteps(trace);
  if (steps === null)
    throw new UserError('No repeating steps were found, so --step has nothing to choose from.');
  if (step === 'steady') return scopeOfSteps(steps, steps.warmUpCount, steps.count - 1);
  return scopeOfSteps(steps, ...numbered(step, steps.count, '--step'));
}

/** People count from 1 and include both ends. The result counts from 0. */
function numbered(text: string, count: number, option: string): [first: number, last: number] {
  const match = /^(\d+)(?:(?:\.\.|-)(\d*))?$/.exec(text);
  const first = Number(match?.[1]);
  const last = match?.[2] === '' ? count : Number(match?.[2] ?? first);
  if (first >= 1 && first <= last && last <= count) return [first - 1, last - 1];
  throw new UserError(
    `${option} takes a number or a range such as 2..5, counted from 1. This trace has ${formatCount(count)}.`,
  );
}
