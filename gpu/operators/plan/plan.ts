import { byteSize, describeLayout, type Layout, type Shape } from './shape.ts';

/** What kernels are tuned for: a software adapter runs a few wide invocations best, a GPU many narrow ones. */
export type Tuning = 'gpu' | 'software';

export interface Target {
  tuning: Tuning;
  maxBindingBytes: number;
}

/** A buffer that a plan's steps bind, filled in anew on each call. */
export interface Slot extends Layout {
  readonly index: number;
}

/** Stands for the few bytes that a call passes by value. */
export const UNIFORM_SLOT = -1;

export interface Step {
  name: string;
  code: string;
  workgroups: [x: number, y: number, z: number];
  slots: number[];
}

/**
 * How to compute one signature. It is plain data and holds no buffer, so it keeps no state between calls and
 * can pass between threads. Slots count the inputs, then the output, then the scratch buffers.
 */
export interface Plan {
  outputShape: Shape;
  scratchBytes: number[];
  /** Names an entry of the take-and-return cache that holds the scratch buffers. Without it they are the thread's own. */
  scratchKey?: string;
  steps: Step[];
}

/** A reason to refuse a call. The caller adds the operator's name and the shapes. */
export class Refusal extends Error {}

export function demand(condition: boolean, reason: string): asserts condition {
  if (!condition) throw new Refusal(reason);
}

export function tooLarge(layout: Layout, maxBindingBytes: number): string {
  return `${describeLayout(layout)} takes ${byteSize(layout)} bytes, and the adapter binds at most ${maxBindingBytes}`;
}

export class PlanBuilder {
  readonly target: Target;
  readonly inputs: Slot[];
  readonly plan: Plan = { outputShape: [], scratchBytes: [], steps: [] };
  private readonly operator: string;

  constructor(operator: string, inputs: readonly Layout[], target: Target) {
    this.operator = operator;
    this.inputs = inputs.map(({ shape, type }, index) => ({ shape, type, index }));
    this.target = target;
  }

  get isSoftware(): boolean {
    return this.target.tuning === 'software';
  }

  output(shape: Shape): Slot {
    this.plan.outputShape = shape;
    return this.slot(shape, this.inputs.length);
  }

  /** Memory for the length of one call, with any contents. */
  scratch(shape: Shape): Slot {
    const slot = this.slot(shape, this.inputs.length + 1 + this.plan.scratchBytes.length);
    this.plan.scratchBytes.push(byteSize(slot));
    return slot;
  }

  /** `stage` tells apart the kernels of one operator. */
  addStep(stage: string, step: Omit<Step, 'name'>): void {
    const shapes = this.inputs.slice(0, 2).map(({ shape }) => shape.join('x'));
    const name = [stage ? `${this.operator}.${stage}` : this.operator, ...shapes].join(' ').trim();
    this.plan.steps.push({ name, ...step });
  }

  private slot(shape: Shape, index: number): Slot {
    const slot: Slot = { shape, type: 'f32', index };
    const { maxBindingBytes } = this.target;
    demand(byteSize(slot) <= maxBindingBytes, tooLarge(slot, maxBindingBytes));
    return slot;
  }
}

export interface OperatorDefinition<Parameters extends object = object> {
  name: string;
  /** Every parameter of the signature, with its default. */
  defaults: Parameters;
  /** Options that change from call to call without changing the plan. */
  perCall?: readonly string[];
  takesBf16?: boolean;

  /** Runs once for each signature, so all checks of shapes and parameters belong here. */
  build(builder: PlanBuilder, parameters: Parameters): void;
}
