/** Splits at spaces outside quotes. A backslash is an ordinary character, as Windows paths need. */
export function splitArguments(text: string): string[] {
  const words = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

export function joinArguments(args: string[]): string {
  return args.map((arg) => (/^[^\s"']+$/.test(arg) ? arg : `"${arg.replaceAll('"', `"'"'"`)}"`)).join(' ');
}
