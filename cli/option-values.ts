import { InvalidArgumentError } from 'commander';

/** A timer set for much longer overflows, and fires at once. */
const LONGEST_SECONDS = 2_000_000;

export function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export function positiveSeconds(text: string): number {
  const seconds = Number(text);
  if (!(seconds > 0 && seconds <= LONGEST_SECONDS))
    throw new InvalidArgumentError(`Give a number of seconds above 0 and up to ${LONGEST_SECONDS}.`);
  return seconds;
}

export function positiveCount(text: string): number {
  if (!/^[1-9]\d{0,4}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 99999.');
  return Number(text);
}
