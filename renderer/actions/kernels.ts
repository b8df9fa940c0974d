import type { KernelStats } from '../../trace/analysis/index.ts';
import { reveal, setHighlight } from '../state/index.ts';

/** Marks every run of the kernel on the timeline, and goes to one. */
export function showKernel({ name }: KernelStats, row: number): void {
  setHighlight({ by: 'name', name });
  reveal({ table: 'commands', row });
}
