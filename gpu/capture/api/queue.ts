import { CommandFlag, CommandKind, SpanKind, SyncKind } from '../../../trace/model/kinds.ts';
import { attach, stateOf } from '../attached-state.ts';
import { isSampled } from '../capture.ts';
import { dataWindow, integerOf, rereadable, rereadableArgument } from '../descriptors.ts';
import type { Patcher } from '../patcher.ts';
import { Command } from '../state/command.ts';
import type { Device } from '../state/device.ts';
import { Encoder } from '../state/encoder.ts';
import { copiedBytes, copiedView, type Transfer, transferUses } from '../state/transfer.ts';

export function patchQueue(patcher: Patcher): void {
  patcher.observe('GPUDevice', 'createCommandEncoder', (device: Device, _, native: GPUCommandEncoder) =>
    attach(native, new Encoder(device, native)),
  );
  patcher.observe('GPUCommandEncoder', 'finish', (encoder: Encoder, _, commandBuffer: GPUCommandBuffer) => {
    // A second call makes an invalid command buffer, which holds nothing.
    if (encoder.state !== 'closed') attach(commandBuffer, encoder);
    encoder.state = 'closed';
  });

  patcher.replace(
    'GPUQueue',
    'submit',
    (native) =>
      function (this: unknown, ...args: [Iterable<unknown>]) {
        const device = stateOf<Device>(this);
        if (device?.destroying) return undefined;
        if (device === undefined || device.isGone || args.length < 1) return native.apply(this, args);
        const { capture } = device;
        const commandBuffers = (args[0] = rereadable(args[0]));
        const startUs = capture.nowUs();
        native.apply(this, args);
        return recordSubmit(device, commandBuffers, startUs);
      },
  );

  patcher.observe(
    'GPUQueue',
    'writeBuffer',
    (
      device: Device,
      [target, offset, data, first, size]: Parameters<GPUQueue['writeBuffer']>,
      _,
      startUs,
    ) => {
      const bytes = dataWindow(data, first, size)[1];
      recordUpload(
        device,
        'writeBuffer',
        { target: stateOf(target), targetOffset: integerOf(offset), bytes },
        startUs,
      );
    },
    { isTimed: true },
  );
  observeTextureUpload(patcher, 'writeTexture', { targetAt: 0, sizeAt: 3 });
  observeTextureUpload(patcher, 'copyExternalImageToTexture', { targetAt: 1, sizeAt: 2 });
}

function observeTextureUpload(
  patcher: Patcher,
  name: string,
  { targetAt, sizeAt }: Record<'targetAt' | 'sizeAt', number>,
): void {
  const steps = [rereadableArgument(targetAt, 'origin'), rereadableArgument(sizeAt)];
  patcher.observe(
    'GPUQueue',
    name,
    (device: Device, args: unknown[], _, startUs) => {
      const [to, size] = [args[targetAt] as GPUTexelCopyTextureInfo, args[sizeAt] as GPUExtent3D];
      recordUpload(device, name, { target: copiedView(to, size), bytes: copiedBytes(to, size) }, startUs);
    },
    { isTimed: true, prepare: (args) => steps.forEach((prepare) => prepare(args)) },
  );
}

function recordSubmit(device: Device, commandBuffers: Iterable<unknown>, startUs: number): void {
  const { capture, log, timing } = device;
  const { writer, recorder } = capture;
  const endUs = capture.nowUs();
  const hasFailed = capture.hasFailedSince(startUs);
  const location = isSampled(log.submitCount) ? capture.location() : 0;
  const span = capture.span(SpanKind.api, writer.intern('submit'), startUs, endUs, location);
  const firstCommand = writer.commands.count;

  for (const commandBuffer of commandBuffers) {
    const encoder = stateOf<Encoder>(commandBuffer);
    // Another device's is an error, and resolving its queries here would be a second one.
    if (encoder?.device !== device) continue;
    const { commands } = encoder;
    // A command buffer runs once.
    encoder.commands = [];
    for (let index = 0; index < commands.length; index++) {
      const command = commands[index];
      const { pair } = command;
      if (hasFailed) command.flags |= CommandFlag.failed;
      const row = log.append(command, startUs, span);
      if (hasFailed) encoder.discard(pair);
      else if (pair !== undefined) timing?.timer.submitted(pair, row, command.timingFlags, startUs);
      if (index % 256 === 255 && writer.isFull) recorder.flush();
    }
  }

  log.submitCount++;
  if (writer.commands.count > firstCommand) device.latestSubmit = firstCommand;
  capture.sync(SyncKind.flush, log.lastCommand, span);
  timing?.afterSubmit();
  capture.publish();
}

/** Work that goes on the queue at once, with no command buffer. */
export function recordUpload(device: Device, name: string, transfer: Transfer, startUs: number): void {
  if (device.isGone) return;
  const { capture } = device;
  const nameText = capture.writer.intern(name);
  const span = capture.span(SpanKind.api, nameText, startUs, capture.nowUs());
  const command = new Command(CommandKind.upload, nameText, transferUses(transfer), transfer.bytes);
  command.mayBypassQueue = name === 'writeBuffer' && command.uses.length > 0;
  if (capture.hasFailedSince(startUs)) command.flags = CommandFlag.failed;
  device.log.append(command, startUs, span);
  capture.commit();
}
