import type { Declaration } from './declarations.ts';
import { listItems, next, pastClosing } from './tokens.ts';

/** Values for `override` declarations, by name or `@id`, as a pipeline descriptor gives them. */
export type Overrides = Readonly<Record<string, number>>;

/** A scalar, a vector or an array of scalars. Booleans are 0 and 1. */
interface Value {
  parts: number[];
  isFloat: boolean;
}

type Operation = (...values: number[]) => number | boolean;

const UNKNOWN: Value = { parts: [NaN], isFloat: false };
/** From the loosest binding to the tightest. */
const BINARY: Record<string, Operation>[] = [
  {
    '||': (a, b) => a || b,
    '&&': (a, b) => a && b,
    '|': (a, b) => a | b,
    '&': (a, b) => a & b,
    '^': (a, b) => a ^ b,
  },
  {
    '==': (a, b) => a === b,
    '!=': (a, b) => a !== b,
    '<': (a, b) => a < b,
    '>': (a, b) => a > b,
    '<=': (a, b) => a <= b,
    '>=': (a, b) => a >= b,
  },
  { '<<': (a, b) => a * 2 ** b, '>>': (a, b) => Math.floor(a / 2 ** b) },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => a / b, '%': (a, b) => a % b },
];
const UNARY: Record<string, Operation> = { '-': (a) => -a, '!': (a) => !a, '~': (a) => ~a };
const FUNCTIONS: Record<string, Operation> = {
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  ceil: Math.ceil,
  floor: Math.floor,
  clamp: (value, low, high) => Math.min(Math.max(value, low), high),
  select: (ifFalse, ifTrue, condition) => (condition ? ifTrue : ifFalse),
};
const FLOAT_FUNCTIONS: Record<string, Operation> = { sqrt: Math.sqrt, pow: Math.pow, log2: Math.log2 };
const INTEGER = /^(\d+|0[xX][\da-fA-F]+)[iu]?$/;
const FLOAT = /^([\d.]+(?:[eE][+-]?\d+)?)[fh]?$/;
const NUMERIC_TYPE = /^(?:[iu]32|f32|f16|vec[234][iufh]?|array)$/;
/** Ends the search in a shader whose constants refer to each other in a circle. */
const MOST_STEPS = 300;

/** The value of a constant expression. NaN where it takes structures, matrices or the rarer built-ins. */
export function evaluate(
  expression: string[],
  declarations: Map<string, Declaration>,
  overrides: Overrides = {},
): number {
  let steps = 0;

  function valueOf(tokens: string[]): Value {
    if (++steps > MOST_STEPS) return UNKNOWN;
    let at = 0;

    function binary(level: number): Value {
      if (level === BINARY.length) return operand();
      let value = binary(level + 1);
      while (Object.hasOwn(BINARY[level], tokens[at])) {
        value = apply(BINARY[level][tokens[at++]], [value, binary(level + 1)]);
      }
      return value;
    }

    function operand(): Value {
      if (Object.hasOwn(UNARY, tokens[at])) return apply(UNARY[tokens[at++]], [operand()]);
      let value = primary();
      while (tokens[at] === '.' || tokens[at] === '[') {
        const indices = tokens[at] === '[' ? bracketed()[0]?.parts : swizzle(tokens[(at += 2) - 1]);
        const { parts, isFloat } = value;
        value = { parts: (indices ?? [NaN]).map((index) => parts[index] ?? NaN), isFloat };
      }
      return value;
    }

    function primary(): Value {
      if (tokens[at] === '(') return bracketed()[0] ?? UNKNOWN;
      const start = at++;
      if (tokens[at] === '<' && NUMERIC_TYPE.test(tokens[start])) at = next(tokens, '(', at);
      return tokens[at] === '(' ? call(tokens.slice(start, at), bracketed()) : named(tokens[start]);
    }

    function bracketed(): Value[] {
      const items = listItems(tokens, at);
      at = pastClosing(tokens, at);
      return items.map(valueOf);
    }

    const value = binary(0);
    return at === tokens.length ? value : UNKNOWN;
  }

  function call(callee: string[], values: Value[]): Value {
    const [name] = callee;
    if (values.length === 0) return UNKNOWN;
    if (declarations.has(name) || NUMERIC_TYPE.test(name)) return construct(callee, values);
    if (Object.hasOwn(FLOAT_FUNCTIONS, name)) return apply(FLOAT_FUNCTIONS[name], values, true);
    return Object.hasOwn(FUNCTIONS, name) ? apply(FUNCTIONS[name], values) : UNKNOWN;
  }

  function construct(type: string[], values: Value[]): Value {
    const [name] = type;
    const alias = declarations.get(name);
    if (alias?.keyword === 'alias' && ++steps <= MOST_STEPS) return construct(alias.rest.slice(1), values);
    let parts = values.flatMap((value) => value.parts);
    if (name === 'bool') return apply(Boolean, values);
    if (alias || !NUMERIC_TYPE.test(name) || (name === 'array' && parts.length > values.length))
      return UNKNOWN;
    if (name.startsWith('vec') && parts.length === 1) parts = Array(Number(name[3])).fill(parts[0]);
    // Without an element type, a vector or array takes that of its parts.
    const element = /\b(?:[iuf](?=32|16)|vec\d[iufh])/.exec(type.join(' '))?.[0];
    const isFloat = element ? /[fh]$/.test(element) : values.some((value) => value.isFloat);
    return { parts: isFloat ? parts : parts.map(Math.trunc), isFloat };
  }

  function named(name: string): Value {
    const declaration = declarations.get(name);
    if (declaration === undefined) return literal(name);
    const { keyword, attributes, rest } = declaration;
    // The `=` may have joined the end of the type, as in `vec2<u32>= …`.
    const equals = rest.findIndex((token) => token.endsWith('='));
    const initial = equals < 0 ? UNKNOWN : valueOf(rest.slice(equals + 1));
    const id = attributes.get('id')?.[0];
    const key = id ? String(valueOf(id).parts[0]) : name;
    const isOverridden = keyword === 'override' && Object.hasOwn(overrides, key);
    const value = isOverridden ? { parts: [Number(overrides[key])], isFloat: initial.isFloat } : initial;
    const type = rest.slice(1, equals < 0 ? undefined : equals);
    return rest[0] === ':' && type[0] !== 'array' ? construct(type, [value]) : apply(Number, [value]);
  }

  return valueOf(expression).parts[0];
}

/** Part by part, with a scalar standing for every part. */
function apply(
  operation: Operation,
  values: Value[],
  isFloat = values.some((value) => value.isFloat),
): Value {
  const length = Math.max(...values.map(({ parts }) => parts.length));
  const parts = Array.from({ length }, (_, index) => {
    const inputs = values.map((value) => value.parts[index] ?? value.parts[0]);
    const result = inputs.some(Number.isNaN) ? NaN : Number(operation(...inputs));
    if (!Number.isFinite(result)) return NaN;
    return isFloat ? result : Math.trunc(result);
  });
  return { parts, isFloat };
}

function swizzle(letters = ''): number[] {
  return [...letters].map((letter) => Math.max('xyzw'.indexOf(letter), 'rgba'.indexOf(letter)));
}

function literal(token: string): Value {
  if (token === 'true' || token === 'false') return { parts: [Number(token === 'true')], isFloat: false };
  const integer = INTEGER.exec(token);
  return { parts: [Number((integer ?? FLOAT.exec(token))?.[1])], isFloat: integer === null };
}
