import { useEffect, useState } from 'react';
import type { Method, Params, Replies } from '../../main/protocol/types.ts';
import { request } from '../state/index.ts';

/** The host's answer to a question that the view can do without: undefined until it comes, or if it fails. */
export function useReply<M extends Method>(method: M, params: Params<M> | null): Replies[M] | undefined {
  const question = JSON.stringify(params);
  const [answer, setAnswer] = useState<{ question: string; reply?: Replies[M] }>();
  useEffect(() => {
    const asked = JSON.parse(question) as Params<M> | null;
    let isWanted = true;
    const settle = (reply?: Replies[M]): void => void (isWanted && setAnswer({ question, reply }));
    if (asked !== null) request(method, asked).then(settle, () => settle());
    return () => void (isWanted = false);
  }, [method, question]);
  return answer?.question === question ? answer.reply : undefined;
}
