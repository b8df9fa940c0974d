import type { Declaration } from './declarations.ts';
import { isName, next, pastClosing } from './tokens.ts';

export const READS = 1;
export const WRITES = 2;
/** A pointer or texture goes somewhere that is not followed from here. */
const ESCAPES = READS | WRITES | 4;

const UPDATES = new Set(['+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=', '++', '--']);
/** What a built-in does with a pointer or texture given as its first argument. Other calls may do anything. */
const BUILT_IN_USE = new Map([
  ['arrayLength', 0],
  ['bufferLength', 0],
  ['textureDimensions', 0],
  ['textureNumLayers', 0],
  ['atomicLoad', READS],
  ['textureLoad', READS],
  ['atomicStore', WRITES],
  ['textureStore', WRITES],
]);

/** A block's own names. One that is a pointer into a module-scope variable maps to that variable's name. */
type Scope = Map<string, string | null>;

/**
 * The module-scope names that one function mentions, with READS and WRITES for what it does to each.
 * It errs towards both, for example when a pointer is passed to another function.
 */
export function functionUses(tokens: string[], declarations: Map<string, Declaration>): Map<string, number> {
  const uses = new Map<string, number>();
  const body = next(tokens, '{', 0);
  const parameters = tokens.slice(0, body).filter((_, at) => tokens[at + 1] === ':');
  const scopes: Scope[] = [new Map(parameters.map((name) => [name, null]))];
  /** How many scopes were open when each unfinished `for` began. Its own scope ends with its body. */
  const loops: number[] = [];
  /** A name is in scope only after its declaration: `let a = a[0];` reads the outer `a`. */
  let declared: { name: string; pointsInto: string | null } | null = null;

  for (let at = body; at < tokens.length; at++) {
    const token = tokens[at];
    if (token === '{') scopes.push(new Map());
    else if (token === '}') {
      scopes.pop();
      if (loops.at(-1) === scopes.length - 1) scopes.length = loops.pop()!;
    } else if (token === '@') at = pastClosing(tokens, at + 2) - 1;
    else if (token === 'for') {
      loops.push(scopes.length);
      scopes.push(new Map());
    } else if (token === 'let' || token === 'var' || token === 'const') {
      at = tokens[at + 1] === '<' ? next(tokens, '>', at) + 1 : at + 1;
      declared = { name: tokens[at], pointsInto: null };
    } else if (token === ';' && declared !== null) {
      scopes.at(-1)?.set(declared.name, declared.pointsInto);
      declared = null;
    } else if (tokens[at - 1] !== '.' && isName(token)) {
      const local = scopes.findLast((scope) => scope.has(token))?.get(token);
      const name = local === undefined ? token : local;
      const declaration = name === null ? undefined : declarations.get(name);
      if (name === null || declaration === undefined) continue;
      const isHandle = local !== undefined || declaration.addressSpace.length === 0;
      let use = mentionUse(tokens, at, isHandle, declarations);
      const isWholeInitializer = tokens[at - 1] === '=' || (tokens[at - 1] === '&' && tokens[at - 2] === '=');
      if (use === ESCAPES && declared !== null && isWholeInitializer) {
        declared.pointsInto = name;
        use = 0;
      }
      uses.set(name, (uses.get(name) ?? 0) | (use & (READS | WRITES)));
    }
  }
  return uses;
}

/** `isHandle`: the bare name is a pointer or a texture, which can be handed on without `&`. */
function mentionUse(
  tokens: string[],
  at: number,
  isHandle: boolean,
  declarations: Map<string, Declaration>,
): number {
  let end = at + 1;
  while (tokens[end] === '[' || tokens[end] === '.' || tokens[end] === ')') {
    end = tokens[end] === '[' ? pastClosing(tokens, end) : end + (tokens[end] === '.' ? 2 : 1);
  }
  if (tokens[end] === '=') return WRITES;
  if (UPDATES.has(tokens[end])) return READS | WRITES;

  let start = at;
  while (tokens[start - 1] === '(' ? !endsOperand(tokens[start - 2]) : tokens[start - 1] === '*') start--;
  const takesAddress = tokens[start - 1] === '&' && !endsOperand(tokens[start - 2]);
  const isBare = tokens[at - 1] !== '*' && tokens[at + 1] !== '[' && tokens[at + 1] !== '.';
  if (!takesAddress && !(isHandle && isBare)) return READS;
  if (takesAddress) start--;
  // `_ = &name;` only keeps a binding in the layout.
  if (tokens[start - 2] === '_') return 0;
  const callee = tokens[start - 1] === '(' ? tokens[start - 2] : '';
  return declarations.has(callee) ? ESCAPES : (BUILT_IN_USE.get(callee) ?? ESCAPES);
}

/** Tells the `&` of `a & b` from that of `f(&b)`, and a call's parenthesis from a grouping one. */
function endsOperand(token: string): boolean {
  return token === ')' || token === ']' || /^\d/.test(token) || isName(token);
}
