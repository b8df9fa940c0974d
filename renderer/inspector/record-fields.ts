/** Quotes the numbers that a double would round, such as 64-bit ids and epoch times in nanoseconds. */
function withExactNumbers(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    token[0] !== '"' && token.length > 15 ? `"${token}"` : token,
  );
}

/** The fields of a JSON object as text, with those of its `args` first. Null if the text is no such object. */
export function recordFields(json: string): [name: string, value: string][] | null {
  let record: unknown;
  try {
    record = JSON.parse(withExactNumbers(json));
  } catch {
    return null;
  }
  if (typeof record !== 'object' || record === null) return null;
  const { args, ...rest } = record as Record<string, unknown>;
  const entries =
    typeof args === 'object' && args !== null
      ? [...Object.entries(args), ...Object.entries(rest)]
      : Object.entries(record);
  return entries.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]);
}
