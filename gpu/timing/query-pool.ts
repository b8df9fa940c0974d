import { NO_ROW } from '../../trace/model/kinds.ts';
import type { Reading } from './gpu-clock.ts';

/** A query set holds at most 4096 queries. */
export const PAIRS_PER_SET = 2048;

/** Two queries. It is a pass descriptor's `timestampWrites` as it stands. */
export class QueryPair implements Reading {
  readonly querySet: GPUQuerySet;
  readonly beginningOfPassWriteIndex: number;
  readonly endOfPassWriteIndex: number;
  readonly page: QueryPage;
  command: number = NO_ROW;
  flags = 0;
  submittedUs = NaN;
  finishedUs = Infinity;
  beginUs = NaN;
  endUs = NaN;

  constructor(page: QueryPage, index: number) {
    this.page = page;
    this.querySet = page.querySet;
    this.beginningOfPassWriteIndex = 2 * index;
    this.endOfPassWriteIndex = 2 * index + 1;
  }
}

interface QueryPage {
  querySet: GPUQuerySet;
  pairs: QueryPair[];
  taken: number;
  returned: number;
}

/** Hands out neighbouring pairs, so that one resolve reads many. A set is used again once all are back. */
export class QueryPool {
  private readonly createQuerySet: () => GPUQuerySet;
  private readonly spare: QueryPage[] = [];
  private current: QueryPage | undefined;

  constructor(createQuerySet: () => GPUQuerySet) {
    this.createQuerySet = createQuerySet;
  }

  take(): QueryPair {
    const page = (this.current ??= this.spare.pop() ?? this.newPage());
    const index = page.taken++;
    if (page.taken === PAIRS_PER_SET) this.current = undefined;
    return (page.pairs[index] ??= new QueryPair(page, index));
  }

  giveBack({ page }: QueryPair): void {
    if (++page.returned < PAIRS_PER_SET) return;
    page.taken = page.returned = 0;
    this.spare.push(page);
  }

  private newPage(): QueryPage {
    return { querySet: this.createQuerySet(), pairs: [], taken: 0, returned: 0 };
  }
}
