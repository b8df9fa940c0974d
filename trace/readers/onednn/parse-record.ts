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
  return {
    operation: operation === 'exec' ? 'exec' : 'create',
    isGraph,
    isNested: operation === 'create_nested',
    cacheResult: operation === 'exec' ? '' : result,
    engine,
    ...(isGraph ? describePartition(engine, fields) : describePrimitive(engine, fields)),
  };
}

type Description = Pick<TimedRecord, 'name' | 'key' | 'detail' | 'inputs' | 'outputs'>;

function describePrimitive(engine: string, fields: string[]): Description {
  const [name, implementation, propagation, memory] = fields;
  const detail = { problem: fields[fields.length - 1], implementation, propagation, memory };
  return { name, key: [engine, ...fields].join(','), detail, inputs: [], outputs: [] };
}

function describePartition(engine: string, [, ...fields]: string[]): Description {
  // The partition's id is left out: it is new each time, even when the compiled partition is reused.
  const key = [engine, ...fields].join(',');
  const tensors = [...key.matchAll(/[, ](in|out)\d+_\w+:(\d+):/g)];
  const idsOf = (side: string): string[] =>
    tensors.filter((tensor) => tensor[1] === side).map((tensor) => tensor[2]);
  return {
    name: fields[0],
    key,
    detail: { operators: fields[1] },
    inputs: idsOf('in'),
    outputs: idsOf('out'),
  };
}
