export interface Figure {
  name: string;
  /** Lower is better. */
  ours: number;
  unit: string;
  peer?: { name: string; value: number };
  /** The most that `ours` may be: a multiple of the peer's value if there is a peer, else in `unit`. */
  atMost?: number;
  /** With `atMost`, for a figure that must lie in a range. */
  atLeast?: number;
}

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

/** Takes turns, so that a change in the machine's speed falls on every contender alike. */
export async function medians(
  rounds: number,
  ...contenders: (() => number | Promise<number>)[]
): Promise<number[]> {
  const samples = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of contenders.entries()) samples[index].push(await measure());
  }
  return samples.map(median);
}

export async function elapsedMs(work: () => unknown): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Prints one row of a Markdown table: figure, ours, peer, ratio, target. */
export function printFigure({ name, ours, unit, peer, atMost, atLeast }: Figure): void {
  const judged = peer ? ours / peer.value : ours;
  const verdict =
    atMost !== undefined && judged <= atMost && judged >= (atLeast ?? -Infinity) ? 'met' : '**missed**';
  const cells = [
    name,
    `${digits.format(ours)} ${unit}`,
    peer ? `${digits.format(peer.value)} ${unit} (${peer.name})` : '',
    peer ? `${digits.format(judged)}×` : '',
    atMost === undefined
      ? ''
      : `${atLeast === undefined ? '≤' : `${atLeast} to`} ${digits.format(atMost)}${peer ? '×' : ` ${unit}`}: ${verdict}`,
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
