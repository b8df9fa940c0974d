import type { PlanBuilder } from '../plan/plan.ts';
import { ceilDiv } from '../plan/shape.ts';
import { type Binding, quadsIn, repeat } from './bindings.ts';

/** Every adapter allows this many, and few allow more. */
const MAX_GROUPS_PER_DIMENSION = 65_535;

const COST_OF_A_TASK = 4096;

export interface KernelText {
  stage?: string;
  bindings: Binding[];
  /** Module-scope WGSL. */
  declarations?: string;
  body: string;
  /** Quad loads and multiplications in one run of the body, roughly. It guides a software adapter's workgroups. */
  cost?: number;
}

/** Generated text is read in the app and in shader dumps, so it is indented by its braces. */
function indent(code: string): string {
  let depth = 0;
  const lines = code.split('\n').map((line) => line.trim());
  return lines
    .filter(Boolean)
    .map((line) => {
      if (line.startsWith('}')) depth--;
      const indented = '  '.repeat(depth) + line;
      if (line.endsWith('{')) depth++;
      return `${indented}\n`;
    })
    .join('');
}

/** Adds a kernel whose body runs for each `lane` of each `group`. */
export function forEachGroup(builder: PlanBuilder, groups: number, lanes: number, text: KernelText): void {
  const groupsY = ceilDiv(groups, MAX_GROUPS_PER_DIMENSION);
  const groupsX = ceilDiv(groups, groupsY);
  const code = `
    ${text.bindings.map(({ wgsl }, index) => `@group(0) @binding(${index}) ${wgsl}`).join('\n')}
    ${text.declarations ?? ''}
    @compute @workgroup_size(${lanes})
    fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
      let group = ${groupsY === 1 ? 'id.x' : `id.y * ${groupsX} + id.x`};
      ${groupsX * groupsY > groups ? `if (group >= ${groups}) { return; }` : ''}
      ${text.body}
    }`;
  builder.addStep(text.stage ?? '', {
    code: indent(code),
    workgroups: [groupsX, groupsY, 1],
    slots: text.bindings.map(({ slot }) => slot),
  });
}

/** A software adapter pays for every idle lane, and makes a task of each workgroup, which must be worth waking a core. */
function lanesFor(builder: PlanBuilder, invocations: number, cost: number): number {
  if (!builder.isSoftware) return invocations < 16_384 ? 64 : 256;
  const groups = Math.min(64, ceilDiv(invocations * cost, COST_OF_A_TASK));
  return Math.min(256, 4 * ceilDiv(invocations, 4 * groups));
}

/** Adds a kernel whose body runs once for each `item`. */
export function forEachItem(builder: PlanBuilder, items: number, text: KernelText): void {
  const { cost = 1 } = text;
  // On a software adapter, starting an invocation costs as much as a short body.
  const share = builder.isSoftware && cost === 1 && items >= 4096 ? 4 : 1;
  const lanes = lanesFor(builder, ceilDiv(items, share), cost * share);
  const guard = items % (lanes * share) === 0 ? '' : `if (item >= ${items}) { return; }`;
  const declarations = `${text.declarations ?? ''}
    fn compute(item: u32) {
      ${guard}
      ${text.body}
    }`;
  const body = repeat(share, (turn) => `compute(group * ${lanes * share} + ${turn * lanes} + lane);`);
  forEachGroup(builder, ceilDiv(items, lanes * share), lanes, { ...text, declarations, body });
}

/** Adds a kernel whose body runs for each quad of a matrix, given `row`, `column`, `offset` and `room`. */
export function forEachQuad(builder: PlanBuilder, rows: number, columns: number, text: KernelText): void {
  const quads = quadsIn(columns);
  const body = `
    let row = ${rows === 1 ? '0u' : `item / ${quads}`};
    let column = (item - row * ${quads}) * 4;
    let offset = row * ${columns} + column;
    let room = ${columns} - column;
    ${text.body}`;
  forEachItem(builder, rows * quads, { ...text, body });
}
