import { CommandKind } from '../../../trace/model/kinds.ts';
import { Use } from '../../../trace/rules/runtime-barriers.ts';
import { attach, stateOf } from '../attached-state.ts';
import { integerOf, isDescriptor, rereadableArgument, withMembers } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { copyOfOffsets, type SetBindGroupArguments } from '../state/bind-group.ts';
import { Command } from '../state/command.ts';
import type { Device } from '../state/device.ts';
import { Drawing } from '../state/drawing.ts';
import type { Encoder } from '../state/encoder.ts';
import { Touch } from '../state/footprint.ts';
import { stampBetweenPasses } from '../state/stamps.ts';
import { computeNatives } from './compute-passes.ts';

const PASS = 'GPURenderPassEncoder';
const BUNDLE_ENCODER = 'GPURenderBundleEncoder';
const INDIRECT_DRAWS = [
  'drawIndirect',
  'drawIndexedIndirect',
  'multiDrawIndirect',
  'multiDrawIndexedIndirect',
];

/** A render pass is one command, with everything that its draws and bundles use. */
class RenderPass extends Drawing {
  readonly encoder: Encoder;
  readonly command = new Command(CommandKind.render, 0, []);
  readonly outerDebugGroups: number;
  /** The program has queries of its own on it, so it is timed from empty passes around it. */
  isBracketed = false;
  isEnded = false;
  label = '';

  constructor(encoder: Encoder) {
    super(encoder.device);
    this.encoder = encoder;
    this.outerDebugGroups = encoder.debugGroups.length;
  }

  useAttachments({ colorAttachments, depthStencilAttachment: depth }: GPURenderPassDescriptor): void {
    const draw = (view: unknown, isLoaded: boolean): void =>
      this.useObject(view, Use.write | Use.attachment, Touch.write | (isLoaded ? Touch.read : 0));
    for (const color of colorAttachments) {
      if (!color) continue;
      draw(color.view, color.loadOp === 'load');
      draw(color.resolveTarget, false);
    }
    if (!depth) return;
    const loads = [depth.depthLoadOp, depth.stencilLoadOp];
    // A read-only aspect has no load operation.
    if (!loads.some(Boolean)) this.useObject(depth.view, Use.attachment, Touch.read);
    else draw(depth.view, loads.includes('load') || Boolean(depth.depthReadOnly || depth.stencilReadOnly));
  }
}

export function patchRenderPasses(patcher: Patcher): void {
  const natives = computeNatives(patcher);
  const prepareAttachments = rereadableArgument(0, 'colorAttachments');

  patcher.replace<object>('GPUCommandEncoder', 'beginRenderPass', (native) => {
    return function (this: unknown, ...args: [GPURenderPassDescriptor]) {
      const encoder = stateOf<Encoder>(this);
      if (encoder === undefined || !args[0] || !isDescriptor(args[0])) return native.apply(this, args);
      prepareAttachments(args);
      const [descriptor] = args;
      const pass = new RenderPass(encoder);
      const hasOwn = descriptor.timestampWrites !== undefined;
      const pair = (pass.command.pair =
        !hasOwn || encoder.device.canBracket ? encoder.takePair() : undefined);
      pass.isBracketed = pair !== undefined && hasOwn;
      if (pass.isBracketed) stampBetweenPasses(natives, encoder, pair!, 'beginningOfPassWriteIndex');
      else if (pair) args[0] = withMembers(descriptor, { timestampWrites: pair });
      const nativePass = native.apply(this, args);

      encoder.beginPass();
      attach(nativePass, pass);
      try {
        pass.label = descriptor.label ?? '';
        pass.useAttachments(descriptor);
      } catch (error) {
        patcher.onFault(error);
      }
      return nativePass;
    };
  });

  patcher.observe(PASS, 'end', (pass: RenderPass) => {
    const { encoder, command, firstPipeline } = pass;
    if (pass.isEnded || encoder.state !== 'in-pass') return;
    pass.isEnded = true;
    encoder.state = 'open';
    encoder.debugGroups.length = Math.min(encoder.debugGroups.length, pass.outerDebugGroups);
    if (pass.isBracketed) stampBetweenPasses(natives, encoder, command.pair!, 'endOfPassWriteIndex');
    const { capture } = encoder.device;
    command.name = capture.text(pass.label || firstPipeline?.name || 'Render pass');
    command.detail = encoder.detailWith({ draws: pass.draws });
    command.program = firstPipeline?.key.program ?? command.program;
    pass.finish();
    command.uses = [...pass.uses.values()];
    if (pass.checkedBuffers.size > 0) command.checkedBuffers = pass.checkedBuffers;
    encoder.add(command);
  });

  patcher.observe(
    PASS,
    'executeBundles',
    (pass: RenderPass, [bundles]: [Iterable<GPURenderBundle>]) => {
      for (const bundle of bundles) {
        const drawing = stateOf<Drawing>(bundle);
        if (drawing !== undefined) pass.execute(drawing);
      }
    },
    { prepare: rereadableArgument(0) },
  );

  patcher.observe('GPUDevice', 'createRenderBundleEncoder', (device: Device, _, bundleEncoder: object) =>
    attach(bundleEncoder, new Drawing(device)),
  );
  patcher.observe(BUNDLE_ENCODER, 'finish', (drawing: Drawing, _, bundle: object) => {
    drawing.finish();
    attach(bundle, drawing);
  });
  for (const type of [PASS, BUNDLE_ENCODER]) patchDrawing(patcher, type);
}

function patchDrawing(patcher: Patcher, type: string): void {
  patcher.observe(type, 'setPipeline', (drawing: Drawing, [native]: [GPURenderPipeline]) =>
    drawing.setPipeline(native),
  );
  patcher.observe(
    type,
    'setBindGroup',
    (drawing: Drawing, [index, group, ...offsets]: SetBindGroupArguments) =>
      drawing.setBindGroup(integerOf(index), group, copyOfOffsets(...offsets)),
    { prepare: rereadableArgument(2) },
  );
  patcher.observe(type, 'setVertexBuffer', (drawing: Drawing, [, buffer]: unknown[]) =>
    drawing.useObject(buffer, Use.vertexInput, Touch.read),
  );
  patcher.observe(type, 'setIndexBuffer', (drawing: Drawing, [buffer]: unknown[]) =>
    drawing.useObject(buffer, Use.indexInput, Touch.read),
  );
  for (const name of ['draw', 'drawIndexed'])
    patcher.observe(type, name, (drawing: Drawing) => drawing.draw());
  for (const name of INDIRECT_DRAWS) {
    patcher.observe(type, name, (drawing: Drawing, [buffer, , , countBuffer]: unknown[]) => {
      const isChecked = name !== 'multiDrawIndirect';
      for (const read of [buffer, countBuffer]) drawing.useIndirect(read, isChecked);
      drawing.draw();
    });
  }
}
