import type { Declaration } from './declarations.ts';
import { listItems, next, pastClosing } from './tokens.ts';

/** Values for `override` declarations, by name or `@id`, as a pipeline descriptor gives them. */
export type Overrides = Readonly<Record<string, number>>;

/** From the loosest binding to the tightest. */
const OPERATORS: Record<string, (left: number, right: number) => number>[] = [
  { '|': (a, b) => a | b, '&': (a, b) => a & b, '^': (a, b) => a ^ b },
  { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => Math.trunc(a / b), '%': (a, b) => a % b },
];
const FUNCTIONS: Record<string, (...values: number[]) => number> = {
  u32: Math.trunc,
  i32: Math.trunc,
  min: Math.min,
  max: Math.max,
};
const INTEGER = /^(\d+|0[xX][\da-fA-F]+)[iu]?$/;
/** Ends the search in a shader whose constants refer to each other in a circle. */
const MOST_STEPS = 2000;

/** The value of a constant integer expression, or NaN for one beyond arithmetic on scalars and vector parts. */
export function evaluate(
  expression: string[],
  declarations: Map<string, Declaration>,
  overrides: Overrides = {},
): number {
  let steps = 0;

  function valueOf(tokens: string[], level = 0): number {
    if (tokens.length === 0 || ++steps > MOST_STEPS) return NaN;
    if (level === OPERATORS.length) return operandValue(tokens);
    let last = -1;
    for (let at = 0; at < tokens.length; at = tokens[at] === '(' ? pastClosing(tokens, at) : at + 1) {
      if (Object.hasOwn(OPERATORS[level], tokens[at])) last = at;
    }
    if (last < 0) return valueOf(tokens, level + 1);
    const [left, right] = [valueOf(tokens.slice(0, last), level), valueOf(tokens.slice(last + 1), level + 1)];
    return Number.isNaN(left + right) ? NaN : OPERATORS[level][tokens[last]](left, right);
  }

  function operandValue(tokens: string[]): number {
    const [first, second, third] = tokens;
    if (first === '(') return pastClosing(tokens, 0) === tokens.length ? valueOf(tokens.slice(1, -1)) : NaN;
    if (second === '(' && Object.hasOwn(FUNCTIONS, first)) {
      return FUNCTIONS[first](...listItems(tokens, 1).map((item) => valueOf(item)));
    }
    const declaration = declarations.get(first);
    if (declaration === undefined) return tokens.length === 1 ? Number(INTEGER.exec(first)?.[1]) : NaN;
    const initializer = declaration.rest.slice(next(declaration.rest, '=', 0) + 1);
    if (second === '.') {
      const parts = initializer[0]?.startsWith('vec')
        ? listItems(initializer, next(initializer, '(', 0))
        : [];
      return valueOf(parts[parts.length === 1 ? 0 : 'xyzw'.indexOf(third)] ?? []);
    }
    if (second !== undefined) return NaN;
    const id = declaration.attributes.get('id');
    const key = id === undefined ? first : String(valueOf(id[0] ?? []));
    return Object.hasOwn(overrides, key) ? Number(overrides[key]) : valueOf(initializer);
  }

  return valueOf(expression);
}
