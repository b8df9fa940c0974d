import type { Cache } from '../caches/cache.ts';
import type { TakeAndReturnCache } from '../caches/take-and-return-cache.ts';
import { checkChoice, checkOptions } from '../engine/check-options.ts';
import type { Engine } from '../engine/engine.ts';
import type { EngineBuffer, Kernel } from '../engine/handles.ts';
import { type OperatorDefinition, type Plan, type Target, type Tuning, UNIFORM_SLOT } from './plan/plan.ts';
import { byteSize } from './plan/shape.ts';
import { planFor, refusal, signatureOf } from './signature.ts';
import { described, type DescribedLayout, type Tensor } from './tensor.ts';

export interface OperatorsOptions {
  /** Begins the names of the caches. Operators of one name on one engine use the same caches. */
  name?: string;
  /** Whether each thread plans its signatures itself, which is the default, or all use one cache. */
  cache?: 'per-thread' | 'shared';
  /** Signatures to keep. */
  capacity?: number | 'unbounded';
  /** Sets of CSR buffers that sparse matmul keeps. */
  sparseCapacity?: number | 'unbounded';
  /** By default, that of the adapter. */
  tuning?: Tuning;
}

/** A plan with its kernels made. Plain data still, so a shared cache can hand it to any thread. */
export interface Prepared {
  output: DescribedLayout;
  outputBytes: number;
  outputLabel: string;
  scratchBytes: number[];
  /** Set if the scratch buffers come from the take-and-return cache. */
  scratchKey: string | undefined;
  steps: { kernel: Kernel; workgroups: [number, number, number]; slots: number[] }[];
}

const DEFAULT_CAPACITY = 1024;

/** Finds a call's plan in the operator cache, and enqueues its steps with scratch memory. */
export class PlanRunner {
  private readonly engine: Engine;
  private readonly target: Target;
  /** Keeps plans for another tuning apart from those of operators that share the cache. */
  private readonly signatureEnd: string;
  private readonly plans: Cache<Prepared>;
  private readonly openSparseScratch: () => TakeAndReturnCache<EngineBuffer[]>;
  /** Opened on first use, so that a run without sparse products lists no such cache. */
  private sparseScratch: TakeAndReturnCache<EngineBuffer[]> | undefined;
  private isClosed = false;

  constructor(engine: Engine, options: OperatorsOptions) {
    checkOptions('createOperators', options, ['name', 'cache', 'capacity', 'sparseCapacity', 'tuning']);
    const { name = 'operators', cache = 'per-thread', capacity = DEFAULT_CAPACITY } = options;
    const usualTuning = engine.adapter.software ? 'software' : 'gpu';
    const { tuning = usualTuning } = options;
    checkChoice('createOperators: cache', cache, ['per-thread', 'shared']);
    checkChoice('createOperators: tuning', tuning, ['gpu', 'software']);
    const shared = cache === 'shared';
    this.engine = engine;
    this.target = { tuning, maxBindingBytes: engine.limits.maxStorageBufferBindingSize };
    this.signatureEnd = tuning === usualTuning ? '' : ` tuning=${tuning}`;
    this.plans = engine.operatorCache<Prepared>({ name, capacity, shared });
    this.openSparseScratch = () =>
      engine.takeAndReturnCache<EngineBuffer[]>({
        name: `${name}: sparse scratch`,
        capacity: options.sparseCapacity,
        holds: 'buffers',
        shared,
      });
  }

  prepare(definition: OperatorDefinition, inputs: readonly Tensor[], options: object): Prepared {
    if (this.isClosed) throw refusal(definition.name, inputs, 'these operators are closed');
    const signature = signatureOf(definition, inputs, options) + this.signatureEnd;
    return this.plans.getOrAdd(signature, () =>
      this.makeKernels(definition.name, planFor(definition, inputs, options, this.target)),
    );
  }

  /** `buffers` are the inputs and the output. */
  run(prepared: Prepared, buffers: EngineBuffer[], uniform: Uint32Array | undefined): void {
    const { engine } = this;
    const { scratchBytes, scratchKey } = prepared;
    if (scratchKey === undefined) {
      for (let slot = 0; slot < scratchBytes.length; slot++)
        buffers.push(engine.scratch(scratchBytes[slot], `operators ${slot}`));
      return this.runSteps(prepared, buffers, uniform);
    }
    this.sparseScratch ??= this.openSparseScratch();
    const lease = this.sparseScratch.take(scratchKey, () =>
      scratchBytes.map((bytes, slot) =>
        engine.buffer({ bytes, zeroed: false }, { label: `sparse scratch ${slot} for ${scratchKey}` }),
      ),
    );
    try {
      this.runSteps(prepared, [...buffers, ...lease.value], uniform);
    } finally {
      this.sparseScratch.giveBack(lease);
    }
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.plans.release();
    this.sparseScratch?.release();
  }

  private runSteps({ steps }: Prepared, buffers: EngineBuffer[], uniform: Uint32Array | undefined): void {
    for (const { kernel, workgroups, slots } of steps) {
      const bindings = slots.map((slot) => (slot === UNIFORM_SLOT ? uniform! : buffers[slot]));
      this.engine.run(kernel, { bindings, workgroups });
    }
  }

  private makeKernels(operator: string, { outputShape, scratchBytes, scratchKey, steps }: Plan): Prepared {
    const output = described(outputShape, 'f32');
    return {
      output,
      outputBytes: byteSize(output),
      outputLabel: `${operator} ${output.text}`,
      scratchBytes,
      scratchKey,
      steps: steps.map(({ name, code, workgroups, slots }) => ({
        kernel: this.engine.kernel({ name, code }),
        workgroups,
        slots,
      })),
    };
  }
}
