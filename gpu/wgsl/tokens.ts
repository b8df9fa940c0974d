const TOKEN = new RegExp(
  [
    /\/\/[^\n\v\f\r\u0085\u2028\u2029]*|\/\*/,
    /[\p{XID_Start}_]\p{XID_Continue}*/u,
    // An exponent's sign belongs to the number, but in hexadecimal `e` is a digit.
    /0[xX](?:[pP][+-]\d|[\w.])*|\.?\d(?:[eE][+-]\d|[\w.])*/,
    /<<=?|>>=?|&&|\|\||\+\+|--|->|[-+*/%&|^<>=!]=/,
    /\P{Pattern_White_Space}/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);
const COMMENT_EDGE = /\/\*|\*\//g;
const NAME_START = /^[\p{XID_Start}_]/u;

/** WGSL as names, numbers and punctuation, without its comments. */
export function tokenize(code: string): string[] {
  const tokens: string[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(code); match !== null; match = TOKEN.exec(code)) {
    const [token] = match;
    if (token === '/*') TOKEN.lastIndex = endOfBlockComment(code, TOKEN.lastIndex);
    else if (!token.startsWith('//')) tokens.push(token);
  }
  return tokens;
}

/** Block comments nest. */
function endOfBlockComment(code: string, offset: number): number {
  COMMENT_EDGE.lastIndex = offset;
  for (let depth = 1; depth > 0;) {
    const edge = COMMENT_EDGE.exec(code);
    if (edge === null) return code.length;
    depth += edge[0] === '/*' ? 1 : -1;
  }
  return COMMENT_EDGE.lastIndex;
}

export function isName(token: string): boolean {
  return NAME_START.test(token);
}

/** The index just past the bracket that closes the one at `open`. */
export function pastClosing(tokens: string[], open: number): number {
  let depth = 0;
  for (let at = open; at < tokens.length; at++) {
    const token = tokens[at];
    if (token === '(' || token === '[' || token === '{') depth++;
    else if ((token === ')' || token === ']' || token === '}') && --depth === 0) return at + 1;
  }
  return tokens.length;
}

/** The index of the next `token`, or the end. */
export function next(tokens: string[], token: string, from: number): number {
  const at = tokens.indexOf(token, from);
  return at < 0 ? tokens.length : at;
}

/** The comma-separated items between the bracket at `open` and its partner. */
export function listItems(tokens: string[], open: number): string[][] {
  const items: string[][] = [];
  const close = pastClosing(tokens, open) - 1;
  for (let start = open + 1, at = start; start < close;) {
    if (at >= close || tokens[at] === ',') {
      items.push(tokens.slice(start, at));
      start = ++at;
    } else if (tokens[at] === 'array')
      at = next(tokens, '(', at); // `array<u32, 2>` has a comma of its own.
    else at = tokens[at] === '(' ? pastClosing(tokens, at) : at + 1;
  }
  return items;
}
