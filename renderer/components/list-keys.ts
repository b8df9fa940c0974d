/** Where a key moves to in a list of `count` items. Null for a key that is not one of a list's. */
export function listMove(key: string, from: number, count: number, pageSize: number): number | null {
  const moves: Record<string, number | undefined> = {
    ArrowUp: from - 1,
    ArrowLeft: from - 1,
    ArrowDown: from + 1,
    ArrowRight: from + 1,
    PageUp: from - pageSize,
    PageDown: from + pageSize,
    Home: 0,
    End: count - 1,
    Enter: from,
  };
  const wanted = moves[key];
  return wanted === undefined ? null : Math.max(0, Math.min(count - 1, wanted));
}
