import { formatCount } from './units.ts';

/** Such as `1 kernel` or `1,024 kernels`. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}
