export class MaxHeap {
  private readonly values: number[] = [];

  /** -1 when empty. */
  get top(): number {
    return this.values.length === 0 ? -1 : this.values[0];
  }

  push(value: number): void {
    const { values } = this;
    let index = values.length;
    for (; index > 0 && values[(index - 1) >> 1] < value; index = (index - 1) >> 1) {
      values[index] = values[(index - 1) >> 1];
    }
    values[index] = value;
  }

  pop(): void {
    const { values } = this;
    const last = values.pop();
    if (last === undefined || values.length === 0) return;
    let index = 0;
    for (let child = 1; child < values.length; child = 2 * index + 1) {
      if (child + 1 < values.length && values[child + 1] > values[child]) child++;
      if (values[child] <= last) break;
      values[index] = values[child];
      index = child;
    }
    values[index] = last;
  }
}
