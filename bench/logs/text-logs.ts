import { appendFileSync, writeFileSync } from 'node:fs';

const pick = (index: number, count: number): number => (Math.imul(index, 0x9e3779b1) >>> 8) % count;
const address = (index: number): string => `0x55768b${(0xd00000 + 0x90 * (index % 4096)).toString(16)}`;

function onednnLines(step: number, batchSize: number, result: string): string {
  const problem = `mb${batchSize}_ic16oc32_ih14oh14kh3sh1dh0ph1_iw14ow14kw3sw1dw0pw1`;
  const fields = `cpu,convolution,jit:avx2,forward_inference,src:f32::blocked:aBcd8b::f0 wei:f32::blocked:ABcd8b8a::f0 dst:f32::blocked:aBcd8b::f0,,alg:convolution_direct,${problem}`;
  const line = (operation: string, atMs: number): string =>
    `onednn_verbose,v1,${(1798891572000 + atMs).toFixed(6)},primitive,${operation},${fields},0.0${10000 + pick(step, 9000)}\n`;
  return line(`create:${result}`, step / 10) + line('exec', step / 10 + 0.03);
}

/** Each gives the lines of one step of a program, which has a few hundred distinct kernels unless its name says otherwise. */
export const textLogs = {
  oneDNN: (step: number): string => onednnLines(step, 1 + pick(step, 300), 'cache_hit'),
  'Unique-key oneDNN': (step: number): string => onednnLines(step, 1 + step, 'cache_miss'),
  clDNN(step: number): string {
    const deps = step < 4 ? '' : `${step - pick(step, 3)}, ${step - 3}`;
    return `[${step + 1}] convolution_gpu_bfyx_${pick(step, 300)}, gws: (112, 112, 32), lws: (16, 1, 8), deps: (${deps})\n`;
  },
  'Intercept Layer'(step: number): string {
    const kernel = `conv_${pick(step, 300)}`;
    return (
      `>>>> clSetKernelArg( ${kernel} ): kernel = 0x55768bd94890, index = 0, size = 8, value = 0x55768bd9f8c0; EnqueueCounter: ${step}\n` +
      '<<<< clSetKernelArg -> CL_SUCCESS\n' +
      `>>>> clEnqueueNDRangeKernel( ${kernel} ): queue = 0x55768bd86460, kernel = 0x55768bd94890, global_work_size = < 16384 >, local_work_size = < 64 >, event_wait_list = ( size = 1 )[ ${address(step)} ]; EnqueueCounter: ${step}\n` +
      `<<<< clEnqueueNDRangeKernel created event = ${address(step + 1)} -> CL_SUCCESS\n`
    );
  },
  libxsmm(step: number): string {
    const time = new Date(1488362400000 + step).toISOString().replace('T', ' ').replace('Z', '000');
    const line = (words: string): string =>
      `${time}: I tensorflow/core/kernels/sparse_matmul_op.cc:930] ${words} cache entry at ${address(pick(step, 40))} for ${64 + pick(step, 40)}x128x32 max_threads 4, num_entries_outstanding = 1, new cache size = 39, total num_entries_outstanding = 1, total cache size = 39\n`;
    return line('Used existing') + line('Returned');
  },
};

export function writeTextLog(path: string, stepLines: (step: number) => string, bytes: number): void {
  writeFileSync(path, '');
  for (let step = 0, written = 0; written < bytes;) {
    let text = '';
    while (text.length < Math.min(2 ** 20, bytes - written)) text += stepLines(step++);
    appendFileSync(path, text);
    written += text.length;
  }
}
