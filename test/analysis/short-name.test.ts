import { expect, test } from 'vitest';
import { distinctShortNames } from '../../trace/format/distinct-names.ts';
import { shortName } from '../../trace/format/short-name.ts';

test.each([
  ['scale', 'scale'],
  ['aten::mm', 'aten::mm'],
  ['Memcpy HtoD (Pinned -> Device)', 'Memcpy HtoD (Pinned -> Device)'],
  [
    'void at::native::(anonymous namespace)::layer_norm_kernel<float, 4>(int, float const*)',
    'layer_norm_kernel',
  ],
  [
    'void at::native::vectorized_elementwise_kernel<4, at::native::CUDAFunctor_add<float> >(int)',
    'vectorized_elementwise_kernel<CUDAFunctor_add>',
  ],
  [
    'void at::native::elementwise_kernel<128, at::native::BinaryFunctor<float, at::native::MulFunctor<float> > >(int)',
    'elementwise_kernel<MulFunctor>',
  ],
  [`head${'x'.repeat(100)}tail`, `head${'x'.repeat(35)}…${'x'.repeat(16)}tail`],
])('%s', (name, short) => expect(shortName(name)).toBe(short));

test('names that shorten alike are told apart', () => {
  const names = ['void gemm<float, 128>(int)', 'void gemm<float, 1024>(int)', 'void add<float>(int)'];
  expect(distinctShortNames(names)).toEqual(['gemm …128>(int)…', 'gemm …1024>(int)…', 'add']);
});
