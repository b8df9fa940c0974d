/** Calls `compute` again only when an argument differs from the last call's. */
export function rememberLast<Inputs extends unknown[], Result>(
  compute: (...inputs: Inputs) => Result,
): (...inputs: Inputs) => Result {
  let last: { inputs: Inputs; result: Result } | undefined;
  return (...inputs) => {
    if (!last?.inputs.every((input, at) => input === inputs[at]))
      last = { inputs, result: compute(...inputs) };
    return last.result;
  };
}
