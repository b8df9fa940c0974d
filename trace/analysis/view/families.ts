import type { Trace } from '../../model/trace.ts';

/** Text with its numbers blanked out, which is the same for shaders or keys that differ only in sizes. */
export function withoutNumbers(text: string): string {
  return text.replace(/-?\d+(?:\.\d+)?(?:e[+-]?\d+)?/g, '0');
}

/** For each row of `trace.programs`, the first row whose code differs from its own only in numbers. */
export function shaderFamilies({ programs, strings }: Trace): Int32Array {
  const families = new Int32Array(programs.count);
  const patterns = new Map<number, string>();
  const firstRows = new Map<string, number>();
  for (let row = 0; row < programs.count; row++) {
    const code = programs.code[row];
    if (!patterns.has(code)) patterns.set(code, withoutNumbers(strings[code]));
    const pattern = `${withoutNumbers(strings[programs.entryPoint[row]])} ${patterns.get(code)}`;
    if (code !== 0 && !firstRows.has(pattern)) firstRows.set(pattern, row);
    families[row] = firstRows.get(pattern) ?? row;
  }
  return families;
}
