import type { Analysis } from '../results/analysis.ts';
import type { Comparison } from '../results/comparison.ts';

export function compare(_before: Analysis, _after: Analysis): Comparison {
  return { figures: [], kernels: [], caches: [], findings: { added: [], gone: [] }, warnings: [] };
}
