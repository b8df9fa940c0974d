import { listItems, next, pastClosing, tokenize } from './tokens.ts';

export interface Declaration {
  /** `fn`, `var`, `const`, `override` or `alias`. */
  keyword: string;
  /** Each attribute's arguments. */
  attributes: Map<string, string[][]>;
  /** What stands between the angle brackets of `var<…>`. */
  addressSpace: string[];
  /** Everything after the name: a type and value, or parameters and body. */
  rest: string[];
}

const NAMED = new Set(['fn', 'var', 'const', 'override', 'alias']);

/** The declarations at module scope, by name. */
export function declarationsOf(code: string): Map<string, Declaration> {
  const tokens = tokenize(code);
  const declarations = new Map<string, Declaration>();
  let attributes = new Map<string, string[][]>();
  for (let at = 0; at < tokens.length;) {
    const keyword = tokens[at];
    if (keyword === '@') {
      const hasArguments = tokens[at + 2] === '(';
      attributes.set(tokens[at + 1], hasArguments ? listItems(tokens, at + 2) : []);
      at = hasArguments ? pastClosing(tokens, at + 2) : at + 2;
      continue;
    }
    const hasBody = keyword === 'fn' || keyword === 'struct';
    const end = hasBody ? pastClosing(tokens, next(tokens, '{', at)) : next(tokens, ';', at);
    if (NAMED.has(keyword)) {
      const nameAt = tokens[at + 1] === '<' ? next(tokens, '>', at) + 1 : at + 1;
      const addressSpace = tokens.slice(at + 2, nameAt - 1);
      declarations.set(tokens[nameAt], {
        keyword,
        attributes,
        addressSpace,
        rest: tokens.slice(nameAt + 1, end),
      });
    }
    attributes = new Map();
    at = hasBody ? end : end + 1;
  }
  return declarations;
}
