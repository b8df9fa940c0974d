// The calls made for every dispatch have wrappers of their own, which V8 can specialise.
import { attach, stateOf } from '../attached-state.ts';
import { copyOfData, dataWindow, integerOf, isDescriptor, rereadable } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { copyOfOffsets, type SetBindGroupArguments } from '../state/bind-group.ts';
import { type ComputeNatives, ComputePass } from '../state/compute-pass.ts';
import type { Encoder } from '../state/encoder.ts';
import { Touch } from '../state/footprint.ts';
import { addUse, type Resource } from '../state/resource.ts';
import { stampBetweenPasses } from '../state/stamps.ts';

const PASS = 'GPUComputePassEncoder';
const INDIRECT_BYTES = 12;
const PATCHED_ABOVE = new Set([
  'constructor',
  'setPipeline',
  'setBindGroup',
  'dispatchWorkgroups',
  'dispatchWorkgroupsIndirect',
  'end',
]);

export function computeNatives(patcher: Patcher): ComputeNatives {
  const { beginComputePass } = patcher.natives<GPUCommandEncoder>('GPUCommandEncoder');
  const { end, setPipeline, setBindGroup, pushDebugGroup, popDebugGroup, writeTimestamp } =
    patcher.natives<ComputeNatives>(PASS);
  return { beginComputePass, end, setPipeline, setBindGroup, pushDebugGroup, popDebugGroup, writeTimestamp };
}

export function patchComputePasses(patcher: Patcher): void {
  patchBeginning(patcher);

  patcher.replace(
    PASS,
    'setPipeline',
    (native) =>
      function (this: unknown, ...args: unknown[]) {
        const pass = stateOf<ComputePass>(this);
        if (pass === undefined) return native.apply(this, args);
        native.apply(pass.passToSet(), args);
        return pass.setPipeline(args[0]);
      },
  );

  patcher.replace(
    PASS,
    'setBindGroup',
    (native) =>
      function (this: unknown, ...args: SetBindGroupArguments) {
        const pass = stateOf<ComputePass>(this);
        if (pass === undefined) return native.apply(this, args);
        if (args.length === 3) args[2] = rereadable(args[2]);
        native.apply(pass.passToSet(), args);
        const offsets = args.length > 2 ? copyOfOffsets(args[2], args[3], args[4]) : undefined;
        return pass.setBindGroup(integerOf(args[0]), args[1], offsets);
      },
  );

  patcher.replace(
    PASS,
    'dispatchWorkgroups',
    (native) =>
      function (this: unknown, ...args: number[]) {
        const pass = stateOf<ComputePass>(this);
        if (pass === undefined) return native.apply(this, args);
        native.apply(pass.passToDispatch(), args);
        const command = pass.afterDispatch();
        command.groupsX = integerOf(args[0]);
        command.groupsY = args.length > 1 ? integerOf(args[1], 1) : 1;
        command.groupsZ = args.length > 2 ? integerOf(args[2], 1) : 1;
        return undefined;
      },
  );

  patcher.replace(
    PASS,
    'dispatchWorkgroupsIndirect',
    (native) =>
      function (this: unknown, ...args: unknown[]) {
        const pass = stateOf<ComputePass>(this);
        if (pass === undefined) return native.apply(this, args);
        native.apply(pass.passToDispatch(), args);
        const command = pass.afterDispatch();
        command.detail = pass.encoder.detailWith({ indirect: true });
        const buffer = stateOf<Resource>(args[0]);
        if (buffer === undefined) return undefined;
        const uses = (command.uses = [...command.uses]);
        addUse(uses, buffer.use(0, Touch.read, integerOf(args[1]), INDIRECT_BYTES));
        command.checkedBuffers = [buffer];
        return undefined;
      },
  );

  patcher.replace(
    PASS,
    'end',
    (native) =>
      function (this: unknown, ...args: unknown[]) {
        const pass = stateOf<ComputePass>(this);
        native.apply(pass?.current ?? this, args);
        pass?.ended();
      },
  );

  forwardOtherMethods(patcher);
}

function patchBeginning(patcher: Patcher): void {
  const natives = computeNatives(patcher);
  patcher.replace<object>('GPUCommandEncoder', 'beginComputePass', (native) => {
    return function (this: unknown, ...args: [GPUComputePassDescriptor?]) {
      const encoder = stateOf<Encoder>(this);
      if (encoder === undefined || !isDescriptor(args[0])) return native.apply(this, args);
      const label = args[0]?.label;
      const given = args[0]?.timestampWrites;
      const hasOwn = given !== undefined;
      const { passTiming, canBracket } = encoder.device;
      const canTime = encoder.state === 'open' && (!hasOwn || canBracket || passTiming === 'inside');
      const timing = canTime ? passTiming : 'off';
      const ownWrites = given && { querySet: given.querySet, endOfPassWriteIndex: given.endOfPassWriteIndex };

      const pair = timing === 'whole' || (timing === 'split' && !hasOwn) ? encoder.takePair() : undefined;
      if (pair && hasOwn) stampBetweenPasses(natives, encoder, pair, 'beginningOfPassWriteIndex');
      const pass =
        pair && !hasOwn ? native.call(this, { label, timestampWrites: pair }) : native.apply(this, args);

      encoder.beginPass();
      attach(pass, new ComputePass(encoder, pass, natives, { timing, label, pair, ownWrites }));
      return pass;
    };
  });
}

/** Every other method, known today or not, must reach the current native pass. What one sets is set again after a split. */
function forwardOtherMethods(patcher: Patcher): void {
  const members = Object.entries(Object.getOwnPropertyDescriptors(patcher.prototypeOf(PASS)));
  for (const [name] of members.filter(([name, { value }]) => value && !PATCHED_ABOVE.has(name))) {
    patcher.replace(
      PASS,
      name,
      (native) =>
        function (this: unknown, ...args: unknown[]) {
          const pass = stateOf<ComputePass>(this);
          const result = native.apply(pass?.current ?? this, args);
          if (pass?.encoder.device.passTiming === 'split' && name.startsWith('set')) {
            const [key, kept] =
              name === 'setImmediates' ? immediates(...(args as ImmediatesArguments)) : [name, args];
            const steps = (pass.restoreSteps ??= new Map());
            steps.delete(key);
            steps.set(key, (next: unknown) => native.apply(next, kept));
          }
          return result;
        },
    );
  }
}

type ImmediatesArguments = [
  rangeOffset: number,
  data: GPUAllowSharedBufferSource,
  offset?: number,
  size?: number,
];

function immediates(...[rangeOffset, ...data]: ImmediatesArguments): [key: string, args: unknown[]] {
  return [`${rangeOffset}+${dataWindow(...data)[1]}`, [rangeOffset, copyOfData(...data)]];
}
