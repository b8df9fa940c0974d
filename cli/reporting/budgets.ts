import { type Comparison, comparedFigures } from '../../trace/analysis/index.ts';
import { shortName } from '../../trace/format/short-name.ts';
import { formatDuration } from '../../trace/format/units.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { formatters } from '../output/compare-document.ts';
import { parseQuantity } from './quantity.ts';

/** Gives a line for each way in which a comparison breaks it. */
export type Budget = (comparison: Comparison) => string[];

/** `NAME` fails on any change for the worse beyond noise. `NAME=LIMIT` fails on one past the limit, noise or not. */
export function parseBudget(text: string): Budget {
  const [name, limit] = text.trim().split(/[=:>](.*)/);
  if (name === 'findings' && limit === undefined) {
    return ({ findings }) => findings.added.map(({ rule, title }) => `findings: ${title} (${rule}) is new.`);
  }
  if (name === 'slower')
    return slowerBudget(text, limit === undefined ? () => 0 : allowanceOf(text, limit, 'us'));
  const figure = comparedFigures.find(({ id }) => id === name);
  if (figure === undefined) {
    const names = [...comparedFigures.map(({ id }) => id), 'slower', 'findings'];
    throw new UserError(`--fail-on ${text}: no such budget. There are ${names.join(', ')}.`);
  }
  const allowance = limit === undefined ? null : allowanceOf(text, limit, figure.unit);
  return ({ figures }) => {
    const { old, new: current, verdict } = figures[comparedFigures.indexOf(figure)];
    // A budget that cannot be checked must not pass.
    if (old === null || current === null)
      return [`${text}: this figure is unknown in the ${old === null ? 'old' : 'new'} run.`];
    const worsening = figure.prefers === 'more' ? old - current : current - old;
    const isBroken = allowance === null ? worsening > 0 && verdict !== 'noise' : worsening > allowance(old);
    const format = formatters[figure.unit];
    return isBroken ? [`${text}: went from ${format(old)} to ${format(current)}.`] : [];
  };
}

function slowerBudget(text: string, allowance: (old: number) => number): Budget {
  return ({ kernels, figures }) => {
    if (figures.some(({ id, verdict }) => id === 'kernel-time' && verdict === 'unknown'))
      return [`${text}: kernel times are unknown.`];
    return kernels
      .filter(
        ({ status, medianUs: { old, new: current } }) =>
          status === 'slower' && (current ?? 0) - (old ?? 0) > allowance(old ?? 0),
      )
      .map(
        ({ name, medianUs }) =>
          `${text}: ${shortName(name)} went from ${formatDuration(medianUs.old)} to ${formatDuration(medianUs.new)}.`,
      );
  };
}

/** How much worse a figure may get, given its old value. A rate's limit is in percentage points. */
function allowanceOf(text: string, limit: string, unit: string): (old: number) => number {
  const share = parseQuantity(limit, 'percent');
  const amount = parseQuantity(limit, unit);
  if (share !== null && share >= 0) return (old) => (unit === 'fraction' ? share : old * share);
  if (amount !== null && amount >= 0) return () => amount;
  const example =
    { us: ' or a time such as 2ms', bytes: ' or a size such as 8MiB', count: ' or a count' }[unit] ?? '';
  throw new UserError(`--fail-on ${text}: the limit is a share such as 10%${example}.`);
}
