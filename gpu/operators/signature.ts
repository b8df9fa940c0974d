import { UserError } from '../../trace/model/user-error.ts';
import {
  demand,
  type OperatorDefinition,
  type Plan,
  PlanBuilder,
  Refusal,
  type Target,
} from './plan/plan.ts';
import { Tensor } from './tensor.ts';

type Options = Readonly<Record<string, unknown>>;

const MOST_SHAPES_IN_A_MESSAGE = 8;

/** An error that names the operator and the shapes it was given. */
export function refusal(operator: string, inputs: readonly unknown[], reason: string): UserError {
  const shown = inputs
    .slice(0, MOST_SHAPES_IN_A_MESSAGE)
    .map((input) => (input instanceof Tensor ? input.layout.text : typeof input));
  if (inputs.length > shown.length) shown.push('…');
  return new UserError(`${operator}(${shown.join(', ')}): ${reason}.`);
}

/** Text that grows piece by piece. Equal pieces give the very same string, which a map need not hash again. */
interface Phrase {
  text: string;
  next: Map<unknown, Phrase>;
}

const MOST_PHRASES = 16_384;
const EMPTY: Phrase = { text: '', next: new Map() };
let phraseCount = 0;

function extend(phrase: Phrase, separator: string, piece: unknown): Phrase {
  let longer = phrase.next.get(piece);
  if (longer === undefined) {
    if (++phraseCount % MOST_PHRASES === 0) EMPTY.next.clear();
    phrase.next.set(piece, (longer = { text: `${phrase.text}${separator}${piece}`, next: new Map() }));
  }
  return longer;
}

/**
 * All that a plan depends on, as text: `conv2d f32[1,8,8,3] f32[3,3,3,16] stride=2`. Parameters come in the
 * definition's order and defaults are left out, so equal calls have equal signatures however they are written.
 */
export function signatureOf(
  definition: OperatorDefinition,
  inputs: readonly Tensor[],
  options: object,
): string {
  const { name, defaults, perCall } = definition;
  let signature = extend(EMPTY, '', name);
  for (const input of inputs) {
    if (!(input instanceof Tensor)) throw refusal(name, inputs, 'every input must be a tensor');
    signature = extend(signature, ' ', input.layout.text);
  }
  if (typeof options !== 'object' || options === null)
    throw refusal(name, inputs, `its options go in an object, not as ${options}`);
  let hasParameters = false;
  for (const key in options) {
    if (key in defaults) hasParameters = true;
    else if (!perCall?.includes(key)) {
      const known = [...Object.keys(defaults), ...(perCall ?? [])].join(', ');
      throw refusal(name, inputs, `there is no option ${key}; the options are ${known}`);
    }
  }
  if (!hasParameters) return signature.text;
  for (const key in defaults) {
    const value = (options as Options)[key];
    if (value === undefined || value === (defaults as Options)[key]) continue;
    signature = extend(extend(signature, ' ', key), '=', typeof value === 'object' ? String(value) : value);
  }
  return signature.text;
}

export function planFor(
  definition: OperatorDefinition,
  inputs: readonly Tensor[],
  options: object,
  target: Target,
): Plan {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const builder = new PlanBuilder(definition.name, inputs, target);
  try {
    demand(definition.takesBf16 || inputs.every(({ type }) => type === 'f32'), 'it takes only f32 tensors');
    definition.build(builder, { ...definition.defaults, ...Object.fromEntries(given) });
  } catch (error) {
    throw error instanceof Refusal ? refusal(definition.name, inputs, error.message) : error;
  }
  return builder.plan;
}
