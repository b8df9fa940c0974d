import { loadTrace } from '../../main/logs/load-trace.ts';
import { type Analysis, analyze, compare } from '../../trace/analysis/index.ts';
import { isComplete } from '../../trace/model/trace.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { compareDocument } from '../output/compare-document.ts';
import { type OutputOptions, renderDocument } from '../output/document.ts';
import { printableJson } from '../output/escape.ts';
import { parseBudget } from './budgets.ts';
import { chooseScope, type ScopeOptions } from './choose-scope.ts';

export interface CompareOptions extends OutputOptions, ScopeOptions {
  failOn?: string[];
}

export async function printComparison(paths: [string, string], options: CompareOptions): Promise<void> {
  const budgets = (options.failOn ?? []).map(parseBudget);
  const cutShort: string[] = [];
  // One at a time, so that only one trace is in memory.
  const analysisOf = async (path: string): Promise<Analysis> => {
    const trace = await loadTrace([path]);
    if (!isComplete(trace)) cutShort.push(`${path} was cut short, so its figures may be too low.`);
    return analyze(trace, chooseScope(trace, options));
  };
  const comparison = compare(await analysisOf(paths[0]), await analysisOf(paths[1]));
  comparison.warnings.push(...cutShort);
  const overBudget =
    budgets.length === 0 ? [] : [...cutShort, ...budgets.flatMap((budget) => budget(comparison))];
  const text = options.json
    ? printableJson({ ...comparison, overBudget })
    : renderDocument(compareDocument(paths, comparison, overBudget), options);
  process.stdout.write(`${text}\n`);
  if (overBudget.length > 0) throw new UserError(`Over budget. ${overBudget[0]}`);
}
