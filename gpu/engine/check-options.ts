import { UserError } from '../../trace/model/user-error.ts';

/** A misspelt option, or a bare offset as WebGPU's own calls take one, would otherwise be ignored in silence. */
export function checkOptions(call: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    throw new UserError(`${call} takes its options as an object: { ${known.join(', ')} }.`);
  }
  for (const name in options) {
    if (!known.includes(name))
      throw new UserError(`${call} has no option ${name}; the options are ${known.join(', ')}.`);
  }
}

export function checkChoice(what: string, value: string, choices: readonly string[]): void {
  if (!choices.includes(value)) {
    throw new UserError(`${what} must be one of ${choices.join(', ')}, not "${value}".`);
  }
}
