import { openDevice, shader } from './kit.mjs';

export default async function () {
  const { device, buffer, pipeline, encode, dispatch, run, submit } = await openDevice();
  const writer = (name) => pipeline(name, shader(['read_write'], 'a[0] = 1;'));
  const reader = (name, access = 'read') => pipeline(name, shader([access], 'let value = a[0];'));

  const chain = buffer('chain');
  const late = encode((encoder) => dispatch(encoder, reader('encoded first'), [chain]));
  encode((encoder) => dispatch(encoder, writer('never submitted'), [chain]));
  device.queue.submit([encode((encoder) => dispatch(encoder, writer('encoded last'), [chain])), late]);
  run(writer('recycle'), [chain]);

  const halves = buffer('halves');
  run(writer('left'), [{ buffer: halves, size: 256 }]);
  run(writer('right'), [{ buffer: halves, offset: 256 }]);
  run(reader('across'), [{ buffer: halves, size: 512 }]);

  const weights = buffer();
  weights.label = 'weights';
  run(reader('first look', 'read_write'), [weights]);
  run(reader('second look', 'read_write'), [weights]);

  const histogram = buffer('histogram');
  submit((encoder) => encoder.clearBuffer(histogram));
  run(writer('scatter'), [histogram]);
  run(pipeline('accumulate', shader(['read_write'], 'a[0]++;')), [histogram]);
  await device.queue.onSubmittedWorkDone();
}
