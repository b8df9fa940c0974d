import type { Finding } from './findings.ts';

/** `noise`: it differs by no more than runs of the same program do. `unknown`: a side lacks the figure. */
export type Verdict = 'better' | 'worse' | 'changed' | 'same' | 'noise' | 'unknown';

export interface Change {
  old: number | null;
  new: number | null;
  verdict: Verdict;
}

export interface FigureChange extends Change {
  /** What `--fail-on` calls it. */
  id: string;
  label: string;
  unit: 'us' | 'bytes' | 'count' | 'fraction';
}

export interface KernelChange {
  name: string;
  status: 'added' | 'gone' | 'slower' | 'faster' | 'same' | 'noise' | 'unknown';
  count: Change;
  medianUs: Change;
  timeUs: Change;
}

export interface Comparison {
  /** Times, counts, barriers, hit rate and memory of the whole runs. */
  figures: FigureChange[];
  /** Real changes first, by their effect on total time. */
  kernels: KernelChange[];
  caches: { name: string; hitRate: Change; misses: Change }[];
  findings: { added: Finding[]; gone: Finding[] };
  /** Why the runs may not be comparable, such as different adapters. */
  warnings: string[];
}
