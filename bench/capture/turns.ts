import { median } from '../harness.ts';

/** A program that stays running, and does one block of work whenever it is given a turn. */
export interface Contender {
  takeTurn(): Promise<number>;
  close(): Promise<unknown>;
}

/**
 * The first contender's median, then what each other one adds to it: the median difference within a round.
 * The machine's speed drifts by more than these differences between whole runs, but little between turns.
 */
export async function addedInTurns(
  rounds: number,
  ...starts: (() => Promise<Contender>)[]
): Promise<number[]> {
  const contenders: Contender[] = [];
  try {
    for (const start of starts) contenders.push(await start());
    const samples = contenders.map((): number[] => []);
    for (let round = 0; round < rounds; round++) {
      for (let turn = 0; turn < contenders.length; turn++) {
        // Each goes first equally often.
        const index = (round + turn) % contenders.length;
        samples[index].push(await contenders[index].takeTurn());
      }
    }
    const [base, ...others] = samples;
    return [
      median(base),
      ...others.map((values) => median(values.map((value, round) => value - base[round]))),
    ];
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
}
