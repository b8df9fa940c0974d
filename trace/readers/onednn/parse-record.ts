/** What a line says between its timestamp and its last field, for the lines that end in a time. */
export interface TimedRecord {
  operation: 'exec' | 'create';
  isGraph: boolean;
  isNested: boolean;
  /** Such as `cache_hit`. Empty for executions, and before release 1.1. */
  cacheResult: string;
  engine: string;
  name: string;
  /** Equal for records of the same primitive or partition. */
  key: string;
  detail: Record<string, string>;
  /** Graph records only: logical tensor ids. */
  inputs: string[];
  outputs: string[];
}

/** Words that end "This line ...". */
export interface Fault {
  fault: string;
}

const OPERATION = /^(?:([a-z_]+),)?(exec|create|create_nested|compile)(?::(\w*cache\w*|external))?,/;
const NO_TENSORS: string[] = [];
const PROBLEM = /^[a-z]{0,2}\d/;
const ENGINE = /^(?:cpu|gpu)(?::\d+)?$/;

/** Lines whose commas are free text, and whose last field may look like a time. */
export const UNTIMED =
  /^(?:[a-z_]+,)?(info|debuginfo|error|warn(?:ing)?|[a-z_]+:(?:dispatch|check|debug\w*|profile))(?:,|$)/;

/** `prefix` is the word before "_verbose". */
export function parseRecord(text: string, prefix: string): TimedRecord | Fault {
  const match = OPERATION.exec(text);
  if (match === null) return { fault: 'names no operation that oneDNN logs' };
  if (text.includes('_verbose,')) return { fault: 'holds two records that ran together' };
  const [head, component, operation, result = ''] = match;
  const fields = text.slice(head.length).split(',');
  const hasEngine = ENGINE.test(fields[0]);
  const engine = hasEngine ? fields.shift()! : 'cpu';
  const isGraph = component === 'graph' || prefix === 'graph';
  // MKL-DNN has no attributes field, and some gemm_api lines lack one too. So does a line that was cut.
  const mayBeShort = prefix === 'mkldnn' || isGraph || PROBLEM.test(fields[5] ?? '');
  if (fields.length < (mayBeShort ? 6 : 7) || (!hasEngine && prefix !== 'mkldnn')) {
    return { fault: 'has too few fields' };
  }
  if (!isGraph && fields.length === 8 && /^\d+$/.test(fields[7])) {
    return { fault: 'seems to have a decimal comma in its time (run the program with LC_NUMERIC=C)' };
  }
  // A partition's id is left out of its key: it is new each time, even when the compiled partition is reused.
  const described = isGraph ? fields.slice(1) : fields;
  const key = isGraph ? [engine, ...described].join(',') : text.slice(head.length);
  return {
    operation: operation === 'exec' ? 'exec' : 'create',
    isGraph,
    isNested: operation === 'create_nested',
    cacheResult: operation === 'exec' ? '' : result,
    engine,
    name: described[0],
    key,
    detail: isGraph
      ? { operators: described[1] }
      : { problem: fields[fields.length - 1], implementation: fields[1] },
    inputs: isGraph ? tensorIds(key, /[, ]in\d+_\w+:(\d+):/g) : NO_TENSORS,
    outputs: isGraph ? tensorIds(key, /[, ]out\d+_\w+:(\d+):/g) : NO_TENSORS,
  };
}

function tensorIds(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (tensor) => tensor[1]);
}
