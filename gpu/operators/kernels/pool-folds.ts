// The folds of pooling, in the form that a reduction takes.

export const SUM_FOLD = `
  alias State = vec4f;
  fn start(value: vec4f, position: u32) -> State { return value; }
  fn merge(earlier: State, later: State) -> State { return earlier + later; }`;

export const MAX_FOLD = SUM_FOLD.replace('earlier + later', 'max(earlier, later)');

/** Of equal values, the first wins. */
export const ARGMAX_FOLD = `
  struct State { value: vec4f, position: vec4u }
  fn start(value: vec4f, position: u32) -> State { return State(value, vec4u(position)); }
  fn merge(earlier: State, later: State) -> State {
    let wins = later.value > earlier.value;
    return State(select(earlier.value, later.value, wins), select(earlier.position, later.position, wins));
  }`;
