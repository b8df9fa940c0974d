/** What a line says between its timestamp and its last field, for the lines that end in a time. */
export interface TimedRecord {
  /** An `external` record is a kernel of the Arm Compute Library, which ran inside a primitive. */
  operation: 'exec' | 'create' | 'external';
  isNested: boolean;
  /** Such as `cache_hit`. Empty for executions, and before release 1.1. */
  cacheResult: string;
  engine: string;
  name: string;
  /** Creations only. Equal for records of the same primitive or partition. */
  key: string;
  /** Executions only. A JSON object. */
  detail: string;
  /** Null unless the record is of a graph partition. */
  tensors: Tensors | null;
}

/** Logical tensor ids. */
export interface Tensors {
  inputs: string[];
  outputs: string[];
}

/** Words that end "This line ...". */
export interface Fault {
  fault: string;
}

const OPERATION =
  /^(?:([a-z_]+),)?(exec|create|create_nested|compile)(?::(\w*cache\w*|external))?,(?:([cg]pu(?::\d+)?),)?/;
const PROBLEM = /^[a-z]{0,2}\d/;
const NUMBER = /^\d+$/;
const TOO_FEW_FIELDS = { fault: 'has too few fields' };
const DECIMAL_COMMA = {
  fault: 'seems to have a decimal comma in its time (run the program with LC_NUMERIC=C)',
};

/** Lines whose commas are free text, and whose last field may look like a time. */
export const UNTIMED =
  /^(?:[a-z_]+,)?(info|debuginfo|acl|\w*(?:error|exception)|warn(?:ing)?|[a-z_]+:(?:dispatch|check|debug\w*|profile))(?:,|$)/;

/** `prefix` is the word before "_verbose". */
export function parseRecord(text: string, prefix: string): TimedRecord | Fault {
  const match = OPERATION.exec(text);
  if (match === null) return { fault: 'names no operation that oneDNN logs' };
  if (text.includes('verbose,')) return { fault: 'holds two records that ran together' };
  const [head, component, operation, result = '', engine] = match;
  const rest = text.slice(head.length);
  const record: TimedRecord = {
    operation: operation === 'exec' ? 'exec' : 'create',
    isNested: operation === 'create_nested',
    cacheResult: operation === 'exec' ? '' : result,
    engine: engine ?? 'cpu',
    name: rest,
    key: '',
    detail: '',
    tensors: null,
  };
  if (result === 'external' && engine === undefined) return { ...record, operation: 'external' };
  if (engine === undefined && prefix !== 'mkldnn') return TOO_FEW_FIELDS;
  if (component === 'graph' || prefix === 'graph') return withGraphFields(record, rest.split(','));

  const commas: number[] = [];
  for (let at = rest.indexOf(','); at >= 0; at = rest.indexOf(',', at + 1)) commas.push(at);
  const field = (index: number): string => rest.slice(index === 0 ? 0 : commas[index - 1] + 1, commas[index]);
  const count = commas.length + 1;
  const problem = field(count - 1);
  // MKL-DNN has no attributes field, and some gemm_api lines lack one too. So does a line that was cut.
  const expected = prefix === 'mkldnn' ? 6 : 7;
  if (count < expected && !(count === 6 && PROBLEM.test(problem))) return TOO_FEW_FIELDS;
  if (count === expected + 1 && NUMBER.test(problem) && PROBLEM.test(field(expected - 1)))
    return DECIMAL_COMMA;
  record.name = field(0);
  if (operation === 'exec')
    record.detail = `{"problem":${quoted(problem)},"implementation":${quoted(field(1))}}`;
  else record.key = text.slice(head.length - (engine === undefined ? 0 : engine.length + 1));
  return record;
}

/** As `JSON.stringify`, which takes several times as long for plain text. */
function quoted(text: string): string {
  return /^[\w:.+ -]*$/.test(text) ? `"${text}"` : JSON.stringify(text);
}

function withGraphFields(record: TimedRecord, [id, ...described]: string[]): TimedRecord | Fault {
  // An operator that the graph library runs by itself stands where a partition's primitives do.
  const operator = /^(\w+)\((.*)\)$/.exec(id);
  if (operator && described.at(-1)?.endsWith('}')) {
    return { ...record, name: operator[1], detail: JSON.stringify({ operators: operator[2] }) };
  }
  if (described.length < 5) return TOO_FEW_FIELDS;
  if (NUMBER.test(described[described.length - 1])) return DECIMAL_COMMA;
  // A partition's id is left out of its key: it is new each time, even when the compiled partition is reused.
  const key = [record.engine, ...described].join(',');
  const ids = (pattern: RegExp): string[] => Array.from(key.matchAll(pattern), (tensor) => tensor[1]);
  const isExecution = record.operation === 'exec';
  return {
    ...record,
    name: described[0],
    key: isExecution ? '' : key,
    detail: isExecution ? JSON.stringify({ operators: described[1] }) : '',
    tensors: { inputs: ids(/[, ]in\d+_\w+:(\d+):/g), outputs: ids(/[, ]out\d+_\w+:(\d+):/g) },
  };
}
