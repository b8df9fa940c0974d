// A scan of tokens instead of a parse: it runs inside the profiled program, once for every pipeline.
// Invalid WGSL gives a partial answer and never throws; reporting it is the compiler's job.
import { type Declaration, declarationsOf } from './declarations.ts';
import { evaluate, type Overrides } from './evaluate.ts';
import { functionUses, READS, WRITES } from './function-uses.ts';

export type Stage = 'compute' | 'vertex' | 'fragment';

export interface Binding {
  name: string;
  group: number;
  binding: number;
  kind: 'uniform' | 'storage' | 'texture' | 'storage-texture' | 'sampler';
  /** As declared, which is all that the runtime goes by. */
  access: 'read' | 'write' | 'read_write';
}

export interface UsedBinding extends Binding {
  /** False only when the entry point certainly never does it. */
  isRead: boolean;
  isWritten: boolean;
}

export interface EntryPoint {
  name: string;
  stage: Stage;
  /** Those that it or its callees mention, which is what `layout: 'auto'` holds. By group, then binding. */
  bindings: UsedBinding[];
  /** Null outside compute, or when the size takes more than `evaluate` can work out. */
  workgroupSize(overrides?: Overrides): [x: number, y: number, z: number] | null;
}

export interface Shader {
  /** Every one declared, used or not. By group, then binding. */
  bindings: Binding[];
  entryPoints: EntryPoint[];
}

const STAGES: Stage[] = ['compute', 'vertex', 'fragment'];

export function reflectShader(code: string): Shader {
  const declarations = declarationsOf(code);
  const bindings = [...declarations]
    .filter(([, { attributes }]) => attributes.has('group') && attributes.has('binding'))
    .map(([name, declaration]) => bindingOf(name, declaration, declarations))
    .sort((a, b) => a.group - b.group || a.binding - b.binding);

  const entryPoints: EntryPoint[] = [];
  for (const [name, { attributes }] of declarations) {
    const stage = STAGES.find((candidate) => attributes.has(candidate));
    if (stage === undefined) continue;
    const uses = reachableUses(name, declarations);
    entryPoints.push({
      name,
      stage,
      bindings: bindings.flatMap((binding) => {
        const use = uses.get(binding.name);
        if (use === undefined) return [];
        const isRead = binding.access !== 'write' && (use & READS) !== 0;
        return { ...binding, isRead, isWritten: binding.access !== 'read' && (use & WRITES) !== 0 };
      }),
      workgroupSize: workgroupSizeOf(attributes.get('workgroup_size') ?? [], declarations),
    });
  }
  return { bindings, entryPoints };
}

/** The entry point that a pipeline gets: the one named, or else the only one of its stage. */
export function findEntryPoint(shader: Shader, stage: Stage, name?: string): EntryPoint | undefined {
  const matches = shader.entryPoints.filter(
    (entry) => entry.stage === stage && (name === undefined || entry.name === name),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

function workgroupSizeOf(
  sizes: string[][],
  declarations: Map<string, Declaration>,
): EntryPoint['workgroupSize'] {
  // Function bodies are most of a shader, and callers keep the result for long.
  const constants = new Map([...declarations].filter(([, { keyword }]) => keyword !== 'fn'));
  return (overrides) => {
    const [x, y = 1, z = 1] = sizes.map((size) => evaluate(size, constants, overrides));
    return x * y * z > 0 ? [x, y, z] : null;
  };
}

function reachableUses(entryName: string, declarations: Map<string, Declaration>): Map<string, number> {
  const uses = new Map([[entryName, 0]]);
  // A Map's iterator also visits what is added meanwhile, so this reaches every callee once.
  for (const name of uses.keys()) {
    const { keyword, rest } = declarations.get(name)!;
    if (keyword !== 'fn') continue;
    for (const [used, use] of functionUses(rest, declarations)) uses.set(used, (uses.get(used) ?? 0) | use);
  }
  return uses;
}

function bindingOf(name: string, declaration: Declaration, declarations: Map<string, Declaration>): Binding {
  const { attributes, addressSpace } = declaration;
  const [group, binding] = ['group', 'binding'].map((key) =>
    evaluate(attributes.get(key)![0] ?? [], declarations),
  );
  const [space] = addressSpace;
  if (space === 'uniform' || space === 'storage') {
    return { name, group, binding, kind: space, access: accessIn(addressSpace) };
  }
  // Types follow a ':' and aliases a '='. The set grows while it is walked, and ends a circle of aliases.
  const chain = new Set([declaration]);
  for (const { rest } of chain) if (declarations.has(rest[1])) chain.add(declarations.get(rest[1])!);
  const [, type = '', ...parameters] = [...chain].at(-1)!.rest;
  if (type.startsWith('texture_storage') || type === 'texel_buffer') {
    return { name, group, binding, kind: 'storage-texture', access: accessIn(parameters) };
  }
  return { name, group, binding, kind: type.startsWith('sampler') ? 'sampler' : 'texture', access: 'read' };
}

function accessIn(tokens: string[]): Binding['access'] {
  return tokens.find((token) => token === 'write' || token === 'read_write') ?? 'read';
}
