import type { NoteOf } from '../../trace/model/notes.ts';
import { UserError } from '../../trace/model/user-error.ts';

export type CacheDescription = NoteOf<'cache'>;

export interface CacheOptions<V> {
  /** Shown in the app. The same name gives the same cache, retained once more. */
  name: string;
  /** In entries. The least recently used goes first. */
  capacity?: number | 'unbounded';
  /** Called when a value goes. Buffers made by its `create` are released without this. */
  dispose?: (value: V) => void;
  /** Lets the findings give advice that fits. */
  holds?: CacheDescription['holds'];
}

const HOLDINGS = ['pipelines', 'shaders', 'bindGroups', 'buffers', 'operators', 'other'];

export function describeCache<V>(
  options: CacheOptions<V>,
  policy: CacheDescription['policy'],
  isShared: boolean,
  defaultCapacity: number | 'unbounded' = 'unbounded',
): CacheDescription {
  if (typeof options?.name !== 'string' || options.name === '')
    throw new UserError('A cache needs a { name }.');
  const { name, holds = 'other' } = options;
  const capacity = options.capacity === Infinity ? 'unbounded' : (options.capacity ?? defaultCapacity);
  if (capacity !== 'unbounded' && !(Number.isInteger(capacity) && capacity >= 1)) {
    throw new UserError(
      `Cache "${name}" needs a whole capacity of 1 or more, or 'unbounded', not ${capacity}.`,
    );
  }
  if (!HOLDINGS.includes(holds)) throw new UserError(`Cache "${name}" holds one of ${HOLDINGS.join(', ')}.`);
  return { name, capacity, policy, perThread: !isShared, holds };
}

export function checkSameKind(open: CacheDescription, asked: CacheDescription): void {
  if (
    open.policy !== asked.policy ||
    open.perThread !== asked.perThread ||
    open.capacity !== asked.capacity
  ) {
    throw new UserError(`Cache "${open.name}" is already open as another kind, or with another capacity.`);
  }
}
