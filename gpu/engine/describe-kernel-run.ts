// One invalid call would make WebGPU drop its whole command buffer, so mistakes are refused here, at their line.
import { CommandKind } from '../../trace/model/kinds.ts';
import { UserError } from '../../trace/model/user-error.ts';
import { checkOptions } from './check-options.ts';
import { nameOf } from './describe-transfers.ts';
import type { EngineBuffer, Kernel, KernelBinding, RunOptions } from './handles.ts';
import { BY_VALUE, type Request } from './request.ts';

const LARGEST_VALUE_BYTES = 16_384;
const RUN_OPTIONS = ['bindings', 'workgroups', 'waitFor'];

export function describeKernelRun(
  request: Request,
  kernel: Kernel,
  options: RunOptions,
  mostWorkgroups: number,
): void {
  if (typeof kernel?.key !== 'string') throw new UserError('run needs a kernel from engine.kernel().');
  checkOptions('run', options, RUN_OPTIONS);
  if (options.workgroups === undefined) throw new UserError(`Kernel "${kernel.name}" needs its workgroups.`);
  request.begin(CommandKind.kernel, kernel.name);
  request.kernel = kernel;
  setWorkgroups(request, options.workgroups, mostWorkgroups);

  const { bindings: given = [] } = options;
  const { bindings, declaredBindings } = kernel;
  const givesAllDeclared = given.length === declaredBindings;
  if (!Array.isArray(given) || (!givesAllDeclared && given.length !== bindings.length)) {
    const names = bindings.map(({ name }) => name).join(', ');
    const found = Array.isArray(given) ? `not ${given.length}` : 'as an array';
    throw new UserError(`Kernel "${kernel.name}" takes ${bindings.length} bindings (${names}), ${found}.`);
  }
  for (let index = 0; index < bindings.length; index++) {
    const binding = bindings[index];
    const operand = given[givesAllDeclared ? binding.declaredIndex : index];
    if (ArrayBuffer.isView(operand)) addValue(request, kernel, binding, operand);
    else addBuffer(request, kernel, binding, operand);
  }
}

function setWorkgroups(request: Request, workgroups: RunOptions['workgroups'], most: number): void {
  const isList = Array.isArray(workgroups);
  const x = (request.groupsX = isList ? workgroups[0] : workgroups);
  const y = (request.groupsY = isList ? (workgroups[1] ?? 1) : 1);
  const z = (request.groupsZ = isList ? (workgroups[2] ?? 1) : 1);
  const areCounts = x === x >>> 0 && y === y >>> 0 && z === z >>> 0;
  if (!areCounts || x > most || y > most || z > most || (isList && workgroups.length > 3)) {
    throw new UserError(
      `Kernel "${request.name}" needs one to three whole workgroup counts up to ${most}, not ${workgroups}.`,
    );
  }
}

function addValue(request: Request, kernel: Kernel, binding: KernelBinding, value: ArrayBufferView): void {
  if (binding.type !== 'uniform' || value.byteLength === 0 || value.byteLength > LARGEST_VALUE_BYTES) {
    throw new UserError(
      `Binding "${binding.name}" of kernel "${kernel.name}" needs a buffer. ` +
        `Only a uniform of 1 to ${LARGEST_VALUE_BYTES} bytes can be given by value.`,
    );
  }
  request.addOperand(BY_VALUE, value);
}

function addBuffer(request: Request, kernel: Kernel, binding: KernelBinding, buffer: EngineBuffer): void {
  if (typeof buffer?.id !== 'number') {
    const orValue = binding.type === 'uniform' ? ', or a typed array' : '';
    throw new UserError(
      `Binding "${binding.name}" of kernel "${kernel.name}" needs a buffer from engine.buffer()${orValue}.`,
    );
  }
  for (let earlier = 0; earlier < request.operandCount; earlier++) {
    if (request.bufferIds[earlier] !== buffer.id) continue;
    const other = kernel.bindings[earlier];
    if (other.type === 'storage' || binding.type === 'storage') {
      throw new UserError(
        `Kernel "${kernel.name}" has ${nameOf(buffer)} as both "${other.name}" and "${binding.name}". ` +
          'WebGPU allows that only when neither is read_write.',
      );
    }
  }
  request.addOperand(buffer.id);
}
