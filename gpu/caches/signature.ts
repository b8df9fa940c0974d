import { UserError } from '../../trace/model/user-error.ts';

/** Everything that decides which compiled operator a call needs. */
export interface Signature {
  operator: string;
  parameters?: Readonly<Record<string, unknown>>;
  shapes: readonly (readonly number[])[];
  /** The element type, such as `f32`. */
  type?: string;
  training?: boolean;
}

/** Readable, and the same in whatever order the parameters were written: `conv2d stride=2 8x32x32x3 f32`. */
export function signatureKey({ operator, parameters = {}, shapes, type, training }: Signature): string {
  const parts = [operator];
  for (const name of Object.keys(parameters).sort()) {
    const value = parameters[name];
    if (value !== undefined)
      parts.push(`${name}=${typeof value === 'number' ? value : JSON.stringify(value)}`);
  }
  for (const shape of shapes) parts.push(shape.length === 0 ? 'scalar' : shape.join('x'));
  if (type !== undefined) parts.push(type);
  if (training) parts.push('training');
  return parts.join(' ');
}

export type CacheKey = string | number | Signature;

export function keyText(key: CacheKey): string {
  if (typeof key === 'string' || typeof key === 'number') return String(key);
  if (typeof key?.operator === 'string' && Array.isArray(key.shapes)) return signatureKey(key);
  throw new UserError('A cache key is a string, a number or a signature: { operator, shapes }.');
}
