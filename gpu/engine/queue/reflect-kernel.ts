import { hash } from 'node:crypto';
import { UserError } from '../../../trace/model/user-error.ts';
import { Access } from '../../../trace/rules/hazards.ts';
import { findEntryPoint, reflectShader } from '../../wgsl/reflect.ts';
import type { Kernel, KernelBinding, KernelSource } from '../handles.ts';

/** Short enough to read in the app, and equal only for sources that give the same kernel. */
export function kernelKey({ name = '', code, entryPoint = '', constants = {} }: KernelSource): string {
  const overrides = Object.keys(constants)
    .sort()
    .map((constant) => ` ${constant}=${constants[constant]}`);
  return `${name} #${hash('sha1', `${entryPoint}\n${code}`).slice(0, 12)}${overrides.join('')}`.trim();
}

/** Call it on code that has compiled: what it says of invalid WGSL would only hide the real error. */
export function reflectKernel(source: KernelSource, key: string): Kernel {
  const { code, constants = {} } = source;
  const shader = reflectShader(code);
  const entry = findEntryPoint(shader, 'compute', source.entryPoint);
  const name = String(source.name ?? entry?.name ?? source.entryPoint ?? 'unnamed');
  if (entry === undefined) {
    const found = shader.entryPoints.filter(({ stage }) => stage === 'compute').map((other) => other.name);
    throw new UserError(
      found.length === 0
        ? `Kernel "${name}" has no @compute function.`
        : `Kernel "${name}" needs an entryPoint, one of: ${found.join(', ')}.`,
    );
  }
  const bindings = entry.bindings.map((used): KernelBinding => {
    if (used.kind !== 'uniform' && used.kind !== 'storage') {
      throw new UserError(
        `Kernel "${name}" uses the ${used.kind} "${used.name}". The engine binds only buffers.`,
      );
    }
    if (Number.isNaN(used.group + used.binding)) {
      throw new UserError(
        `Kernel "${name}" must give the group and binding of "${used.name}" as plain numbers.`,
      );
    }
    const storageType = used.access === 'read' ? 'read-only-storage' : 'storage';
    return {
      name: used.name,
      group: used.group,
      binding: used.binding,
      type: used.kind === 'uniform' ? 'uniform' : storageType,
      declaredIndex: shader.bindings.findIndex((declared) => declared.name === used.name),
    };
  });
  return {
    name,
    code,
    entryPoint: entry.name,
    constants: { ...constants },
    key,
    bindings,
    accesses: entry.bindings.map(
      ({ isRead, isWritten }) => (isRead ? Access.read : 0) | (isWritten ? Access.write : 0),
    ),
    declaredBindings: shader.bindings.length,
    workgroupSize: entry.workgroupSize(constants),
  };
}
