import { expect, test } from 'vitest';
import { CommandFlag } from '../../trace/model/kinds.ts';
import { rowsOf } from './support/rows.ts';
import { runCaptured } from './support/run-program.ts';

/** The commands in order, with `|` for a barrier and `?` after one that has no time. */
async function queueOn(backend) {
  const { trace } = await runCaptured({
    path: 'test/capture/programs/other-backend.mjs',
    host: 'page',
    argument: { backend },
  });
  return rowsOf(trace, 'commands')
    .map(
      ({ name, flags, durationUs }) =>
        `${flags & CommandFlag.barrier ? '| ' : ''}${name}${durationUs >= 0 ? '' : '?'}`,
    )
    .join(' ');
}

test("on D3D12, uniforms have a state of their own, and a buffer's first change in a submit is free", async () => {
  expect(await queueOn('D3D12')).toBe(
    'clearBuffer clearBuffer | write | write | read read | uniform write copyBufferToBuffer',
  );
});

test('on Metal, nothing has a barrier, and copies have no time', async () => {
  expect(await queueOn('metal')).toBe(
    'clearBuffer? clearBuffer? write write read read uniform write copyBufferToBuffer?',
  );
});
