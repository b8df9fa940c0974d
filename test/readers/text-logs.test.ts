import { describe, expect, test } from 'vitest';
import { CacheEventKind, CommandFlag } from '../../trace/model/kinds.ts';
import {
  barriersOf,
  column,
  commandsOf,
  edgesOf,
  fixture,
  lacksOf,
  read,
  spansOf,
  syncsOf,
  tracksOf,
} from './support.ts';

const { hit, miss, eviction, removal, return: returned } = CacheEventKind;

describe('clDNN', () => {
  test('an in-order log gives its header, work sizes, edges, markers and waits, and no times', async () => {
    const trace = await read(fixture('cldnn-in-order.log'));
    expect(commandsOf(trace)).toEqual([
      'kernel reorder_data_0',
      'kernel conv_left_1',
      'kernel conv_right_2',
      'marker Marker',
      'kernel softmax_3',
    ]);
    expect(edgesOf(trace)).toEqual(['0>1', '0>2', '1>3', '2>3', '3>4']);
    expect(column(trace.commands, 'groupsX')).toEqual([7, 7, 0, 0, 0]);
    expect(column(trace.commands, 'groupsY')).toEqual([224, 14, 0, 0, 0]);
    expect(syncsOf(trace)).toMatchObject([
      { kind: 'flush', after: 4 },
      { targets: [4, 2] },
      { targets: [4] },
    ]);
    expect(trace.properties).toHaveLength(19);
    expect(trace.properties).toContainEqual({
      section: 'Engine info',
      key: 'core frequencey',
      value: '1150',
    });
    expect(trace.properties).toContainEqual({
      section: 'Engine configuration',
      key: 'compiler options',
      value: '',
    });
    expect(trace.info).toMatchObject({ format: 'cldnn', order: 'in-order', dependencies: 'partial' });
    expect(trace.bounds).toBeNull();
  });

  test('an out-of-order log has barriers, the last included, and unknown edges', async () => {
    const trace = await read(fixture('cldnn-out-of-order.log'));
    expect(barriersOf(trace)).toEqual([1, 3, 4]);
    expect(column(trace.commands, 'stamp')).toEqual([1, 3, 4, 6, 7]);
    expect(trace.info).toMatchObject({ order: 'out-of-order', barriers: 'logged', dependencies: 'unknown' });
    expect(lacksOf(trace)).toContain('host_out_of_order');
  });

  test("an early release's header, which repeats the profiling flag, does not decide the order", async () => {
    const log = fixture('cldnn-in-order.log').replace('out-of-order: false', 'out-of-order: 1');
    expect((await read(log)).info.order).toBe('in-order');
  });

  test('stamps that start again refer to the new run', async () => {
    const run = '[1] a, gws: (1), lws: (1), deps: ()\n[2] b, gws: (1), lws: (1), deps: (1)\n';
    expect(edgesOf(await read(run + run))).toEqual(['0>1', '2>3']);
  });
});

describe('oneDNN', () => {
  test('times, cache results and nanoseconds', async () => {
    const trace = await read(fixture('onednn.log'));
    expect(commandsOf(trace)).toEqual(['kernel matmul', 'kernel matmul', 'kernel eltwise']);
    expect(column(trace.commands, 'durationUs')).toEqual([500, 0.095, 2000]);
    expect(trace.commands.startUs[0]).toBeCloseTo(2000.001, 6);
    expect(column(trace.cacheEvents, 'kind')).toEqual([miss, miss, hit, miss]);
    expect(column(trace.cacheEvents, 'flags')).toEqual([2, 0, 0, 0]);
    expect(trace.cacheEvents.key[2]).toBe(trace.cacheEvents.key[1]);
    expect(spansOf(trace).slice(0, 2)).toEqual([
      'annotation create reorder (cache miss) 125+250',
      'compile create matmul (cache miss) 100+1500',
    ]);
    expect(tracksOf(trace)).toContain('oneDNN / gpu:0');
    expect(trace.info).toMatchObject({ producer: 'oneDNN 3.7.1', originUs: '1712000000000000' });
    expect(trace.problems).toEqual([]);
  });

  test.for([
    'mkldnn_verbose,exec,pooling,jit:avx,forward_training,fdata:nchw fws:undef,alg:pooling_max,mb1ic8,1.5',
    'mkldnn_verbose,exec,cpu,pooling,jit:avx,forward_training,src_f32::blocked:a:f0,alg:pooling_max,mb1ic8,1.5',
    'dnnl_verbose,exec,gpu,pooling,ocl:ref,forward_training,src_f32::blocked:a:f0,,alg:pooling_max,mb1ic8,1.5',
    'dnnl_verbose,1607393146348.667969,exec,cpu,pooling,jit:avx,undef,src_f32::blocked:a:f0,,,mb1ic8,1.5',
    'onednn_verbose,exec,cpu,pooling,,undef,src_f32::blocked:ab:f0,,8x4:4x2,1.5',
    'onednn_verbose,v1,ukernel,exec,cpu,pooling,,undef,src:f32::blocked:ab::f0,,bs:1 beta:0,8x4:4x2,1.5',
    'onednn_verbose,v1,graph,exec,cpu,pooling(pool0),7,attrs:{axis:1},inputs:{0:f32:8},outputs:{1:s32:8},1.5',
    'onednn_verbose,v1,primitive,exec,cpu,pooling,jit:avx,undef,src:f32::blocked:a::f0,,,16,1.5',
    'onednn_graph_verbose,exec,cpu,100002,pooling,pool0,data:NCX;,in0_f32:0:strided:undef:8:1,fpm:strict,dnnl_backend,1.5',
  ])('reads %s', async (line) => {
    const trace = await read(`${line}\n`);
    expect(commandsOf(trace)).toEqual(['kernel pooling']);
    expect(trace.commands.durationUs[0]).toBe(1500);
    expect(trace.caches).toEqual([]);
    expect(lacksOf(trace)).toContain('ONEDNN_VERBOSE=2');
  });

  test.for([
    ['mkldnn', 'Intel MKL-DNN v1.0.4', ''],
    ['dnnl', 'DNNL v1.1.3', ','],
    ['dnnl', 'DNNL v1.90.1', ','],
  ])('a GPU execution of %s, %s may have no time', async ([prefix, release, attributes]) => {
    const line = `${prefix}_verbose,exec,gpu,sum,ocl:ref,undef,src_f32,${attributes},16`;
    const trace = await read(`${prefix}_verbose,info,${release} (commit 0)\n${line}\n${line},2\n`);
    expect([column(trace.commands, 'durationUs'), trace.problems]).toEqual([[NaN, 2000], []]);
    expect(lacksOf(trace)).toContain('VERBOSE=4');
  });

  test("the Arm Compute Library's kernels are labels inside their primitive", async () => {
    const trace = await read(
      'onednn_verbose,v1,primitive,exec:external,CpuGemmKernel/a64_sgemm_8x12,1\n' +
        'onednn_verbose,v1,primitive,exec,cpu,matmul,gemm:acl,undef,src:f32,,,8x4:4x2,1.5\n',
    );
    expect([commandsOf(trace), spansOf(trace), trace.problems]).toEqual([
      ['kernel matmul'],
      ['annotation CpuGemmKernel/a64_sgemm_8x12 NaN+1000'],
      [],
    ]);
  });

  test("a runtime's complaints are no damage, and its errors are listed", async () => {
    const lines = [
      'gpu,ocl_error,-5',
      'gpu,ze_error,7',
      'gpu,sycl_exception,lost',
      'cpu,acl,unsupported: f64',
    ];
    const { problems, properties } = await read(lines.map((line) => `dnnl_verbose,${line}\n`).join(''));
    expect([problems, properties.map(({ value }) => value)]).toEqual([[], ['-5', '7', 'lost']]);
  });

  test('a carriage return ends the last line too', async () => {
    expect(lacksOf(await read(fixture('onednn.log').replaceAll('\n', '\r')))).not.toContain('line end');
  });

  test('keys are told apart and found again, however many there are', async () => {
    const sizes = Array.from({ length: 50_000 }, (_, at) => at % 20_000);
    const line = (size) => `dnnl_verbose,create:cache_miss,cpu,sum,jit,undef,src,,,${size}:4,1\n`;
    const { cacheEvents, strings } = await read(sizes.map(line).join(''));
    const sizeOf = (key) => parseInt(strings[key].split(',').at(-1));
    expect(column(cacheEvents, 'key').map(sizeOf)).toEqual(sizes);
    expect(new Set(column(cacheEvents, 'key')).size).toBe(20_000);
  });

  test.for([
    ['exec,cpu,sum,jit,undef,src,,,16', 'too few fields'],
    ['exec,cpu,sum,jit,undef,src,,,4x4,0,25', 'decimal comma'],
    ['graph,exec,cpu,1,sum,add0,,in0_f32:0:,fpm:strict,dnnl_backend,0,25', 'decimal comma'],
    ['exec,cpu,sum,jit,undef,src,,,4x4', 'does not end in a time'],
    ['exec,cpu,suonednn_verbose,exec,cpu,sum,jit,undef,src,,,4x4,1', 'ran together'],
  ])('takes no time from %s', async ([record, fault]) => {
    const trace = await read(`hello\nonednn_verbose,${record}\n`);
    expect(trace.commands.count).toBe(0);
    expect(trace.problems).toEqual([{ line: 2, message: expect.stringContaining(fault) }]);
  });

  test('partitions give edges, and count as work only when no primitive of theirs is logged', async () => {
    const trace = await read(fixture('onednn-graph.log'), 40);
    expect(commandsOf(trace)).toEqual(
      ['binary', 'matmul', 'reorder', 'softmax', 'sdp'].map((name) => `kernel ${name}`),
    );
    expect(edgesOf(trace)).toEqual(['1>2', '3>4']);
    expect(column(trace.cacheEvents, 'kind')).toEqual([miss, hit]);
    expect(new Set(column(trace.cacheEvents, 'key')).size).toBe(1);
    expect(trace.bounds).toBeNull();
    expect(lacksOf(trace)).toContain('ONEDNN_VERBOSE_TIMESTAMP=1');
  });
});

describe('OpenCL Intercept Layer', () => {
  const calls = fixture('intercept-calls.log');
  const work = [
    'upload clEnqueueWriteBuffer',
    'kernel blur',
    'marker clEnqueueBarrierWithWaitList',
    'kernel sharpen',
    'readback clEnqueueReadBuffer',
  ];

  test.for([
    ['as it is', calls],
    ['with times and threads', calls.replace(/^(>>>>|<<<<) /gm, '$1 Time: 12 TID = 7 TNum = 0 ')],
    ['from Windows', calls.replace(/0x(\w+)/g, (_, hex) => hex.toUpperCase().padStart(16, '0'))],
  ])('a call log %s binds each handle to its latest creation', async ([, log]) => {
    const trace = await read(log);
    expect(commandsOf(trace)).toEqual(work);
    expect(edgesOf(trace)).toEqual(['0>1', '3>4', '1>4']);
    expect(barriersOf(trace)).toEqual([2]);
    expect([trace.commands.groupsX[1], trace.commands.groupsY[1], trace.commands.bytes[0]]).toEqual([
      8, 4, 4096,
    ]);
    expect(syncsOf(trace)).toMatchObject([{ kind: 'flush' }, { targets: [4] }, { targets: [0, 1, 2, 3, 4] }]);
    expect(tracksOf(trace)).toEqual(['Test GPU / Queue 1 (out of order)']);
  });

  test('an enqueue that failed is marked', async () => {
    const trace = await read(
      calls.replace('created event = 0xe8 -> CL_SUCCESS', '-> CL_INVALID_WORK_GROUP_SIZE'),
    );
    expect(trace.commands.flags[1]).toBe(CommandFlag.failed);
  });

  test('its trace alone has times and barriers, but no edges', async () => {
    const trace = await read(fixture('intercept-trace.json'));
    expect(commandsOf(trace)).toEqual(work.toSpliced(2, 1));
    expect(barriersOf(trace)).toEqual([2]);
    expect(column(trace.commands, 'enqueueUs')).toEqual([10, 12, 16, 20]);
    expect(trace.info.dependencies).toBe('unknown');
  });

  test('its trace keeps each barrier that no command follows', async () => {
    const barrier = (id) =>
      `{"ph":"X","pid":9,"tid":9,"name":"clEnqueueBarrier","ts":${90 + id},"args":{"id":${id}}}`;
    const trace = await read(
      fixture('intercept-trace.json').replace(/\n]\n$/, `,${barrier(5)},${barrier(6)}]`),
    );
    expect(commandsOf(trace).slice(4)).toEqual(['marker clEnqueueBarrier', 'marker clEnqueueBarrier']);
    expect([barriersOf(trace), trace.commands.enqueueUs[5]]).toEqual([[2, 4, 5], 96]);
  });

  test('the two together, in either order and without counters, give edges and times', async () => {
    const timed = fixture('intercept-trace.json');
    for (const logs of [
      [calls, timed],
      [timed, calls.replace(/; EnqueueCounter: \d+/g, '')],
    ]) {
      const trace = await read(logs);
      expect(commandsOf(trace)).toEqual(work);
      expect(column(trace.commands, 'durationUs')).toEqual([5, 40.5, NaN, 20.25, 5]);
      expect(edgesOf(trace)).toHaveLength(3);
      expect(syncsOf(trace).map(({ hasSpan }) => hasSpan)).toEqual([true, true, true]);
      expect(trace.info.format).toBe('opencl-intercept');
    }
  });

  test('logs that do not belong together are refused', async () => {
    const otherRun = fixture('intercept-trace.json').replace('"name":"blur"', '"name":"invert"');
    await expect(read([calls, otherRun])).rejects.toThrow('not from the same run');
    await expect(read([calls, fixture('kineto.json')])).rejects.toThrow('cannot be joined');
    const unnumbered = fixture('intercept-trace.json').replaceAll('"id":', '"other":');
    await expect(read([calls, unnumbered])).rejects.toThrow('release 3.0.1');
    await expect(read([calls, fixture('onednn.log')])).rejects.toThrow('one at a time');
  });
});

test('libxsmm: an eviction counts once, under the key that its address had', async () => {
  const { cacheEvents, strings, caches } = await read(fixture('libxsmm.log'));
  expect(column(cacheEvents, 'kind')).toEqual([
    miss,
    returned,
    hit,
    returned,
    eviction,
    miss,
    returned,
    removal,
  ]);
  expect([4, 7].map((row) => strings[cacheEvents.key[row]])).toEqual([
    '64x128x32 max_threads 4',
    '8x8x8 max_threads 4',
  ]);
  expect(cacheEvents.timeUs[4] - cacheEvents.timeUs[0]).toBeCloseTo(999_999);
  expect(caches).toMatchObject([{ policy: 'exclusive' }]);
});
