import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { EdgeReason } from '../../trace/model/kinds.ts';
import { importLogs } from '../../trace/readers/import-logs.ts';
import { flowSpans } from '../../trace/store/flow-spans.ts';
import { TraceStore } from '../../trace/store/trace-store.ts';
import { exportTrace } from '../../trace/export/export-trace.ts';
import {
  column,
  commandsOf,
  edgesOf,
  fixture,
  lacksOf,
  read,
  readEvents,
  spansOf,
  syncsOf,
  tracksOf,
} from './support.ts';

const slice = (name, ts, dur, more = {}) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur, ...more });
const processNamed = (pid, name) => ({ ph: 'M', name: 'process_name', pid, args: { name } });
const threadNamed = (pid, tid, name) => ({ ph: 'M', name: 'thread_name', pid, tid, args: { name } });

describe('Kineto', () => {
  test('device work is sorted, linked to its launch, and ordered by streams and event waits', async () => {
    const trace = await read(fixture('kineto.json'));
    expect(commandsOf(trace)).toEqual([
      'kernel gemm<float>',
      'clear Memset (Device)',
      'readback Memcpy DtoH (Device -> Pinned)',
      'kernel relu',
    ]);
    expect(edgesOf(trace)).toEqual(['0>2', '1>2', '0>3']);
    expect(column(trace.edges, 'reason')).toEqual([
      EdgeReason.explicit,
      EdgeReason.streamOrder,
      EdgeReason.streamOrder,
    ]);
    expect(column(trace.commands, 'enqueueUs')).toEqual([5, 35, 45, 30]);
    expect(spansOf(trace)[trace.commands.launch[2]]).toBe('api cudaMemcpyAsync 45+2');
    expect(syncsOf(trace)).toEqual([{ kind: 'wait', after: 3, hasSpan: true, targets: [2] }]);
    expect([trace.commands.groupsY[0], trace.programs.localX[trace.commands.program[0]]]).toEqual([2, 128]);
    expect(column(trace.counters, 'value')).toEqual([4096]);
    expect(trace.info).toMatchObject({
      producer: 'PyTorch',
      dependencies: 'complete',
      adapter: { name: 'Test GPU' },
    });
  });

  test('nanoseconds of epoch times survive, and names that come last apply', async () => {
    const trace = await read(fixture('kineto.json'));
    expect(trace.info.originUs).toBe('1712195495519000');
    expect(column(trace.commands, 'startUs')).toEqual([50.048, 55, 150.001, 160]);
    expect(tracksOf(trace)).toEqual(
      expect.arrayContaining(['python3 / main', 'GPU 0 / stream 7', 'GPU 0 / stream 7 (spans)']),
    );
    expect(trace.properties).toContainEqual({
      section: 'Trace',
      key: 'baseTimeNanoseconds',
      value: '1735632360000000001',
    });
  });

  test('without sync events, waits between streams are unknown and the setting is named', async () => {
    const trace = await read(fixture('kineto.json').replaceAll('cuda_sync', 'other'));
    expect(edgesOf(trace)).toEqual(['1>2', '0>3']);
    expect(trace.info.dependencies).toBe('partial');
    expect(lacksOf(trace)).toContain('enable_cuda_sync_events');
  });

  test("a stream's sync finds its stream from the row that recent releases move it to", async () => {
    const trace = await readEvents([
      slice('k', 5, 9, { cat: 'kernel', pid: 0, tid: 7, args: { correlation: 1 } }),
      slice('cudaStreamSynchronize', 6, 9, { cat: 'cuda_runtime', args: { correlation: 2 } }),
      slice('Stream Sync', 6, 9, {
        cat: 'cuda_sync',
        pid: 0,
        tid: 1000007,
        args: { stream: 7, correlation: 2 },
      }),
      slice('synchronizeStream', 20, 1, { cat: 'mtia_runtime' }),
      { ph: 'C', name: 'SM active', pid: 'GPU 0 Counters', ts: 5, args: { '': 40 } },
    ]);
    expect(syncsOf(trace).map(({ targets }) => targets)).toEqual([[0], []]);
    expect(tracksOf(trace)).toContain('GPU 0 Counters / SM active');
  });

  test("a device's id may be text", async () => {
    const { info } = await read(fixture('kineto.json').replace('{"id": 0,', '{"id": "0",'));
    expect(info.adapter.name).toBe('Test GPU');
  });

  test('whole numbers may be written with a point', async () => {
    const trace = await read(
      fixture('kineto.json').replace(/("(?:tid|correlation|wait_on_stream)": \d+)/g, '$1.0'),
    );
    expect(edgesOf(trace)).toEqual(['0>2', '1>2', '0>3']);
    expect(tracksOf(trace)).toContain('python3 / main');
  });

  test('2021 categories, and one graph launch with several kernels', async () => {
    const onStream = { pid: 0, tid: 'stream 7', args: { correlation: 9 } };
    const trace = await readEvents([
      slice('a', 5, 1, { cat: 'Kernel', ...onStream }),
      slice('Memcpy HtoD', 7, 1, { cat: 'Memcpy', ...onStream }),
      slice('cudaGraphLaunch', 1, 1, { cat: 'Runtime', args: { correlation: 9 } }),
    ]);
    expect(commandsOf(trace)).toEqual(['kernel a', 'upload Memcpy HtoD']);
    expect(column(trace.commands, 'launch')).toEqual([0, 0]);
  });
});

describe('nothing counts twice', () => {
  test("MXNet's asynchronous copy, on threads that differ only above 2^53", async () => {
    const operator = (ph, pid, tid, ts) =>
      `{"name":"add","cat":"operator","ph":"${ph}","ts":${ts},"pid":${pid},"tid":${tid},"id":${tid}}`;
    const [one, two] = ['11703719396432491370', '11703719396432491371'];
    const events = [
      operator('B', 32, one, 1),
      operator('B', 32, two, 2),
      operator('E', 32, one, 5),
      operator('E', 32, two, 9),
      operator('b', 7, one, 1),
      operator('e', 7, one, 5),
    ];
    const trace = await read(`[${events},${JSON.stringify(processNamed(32, 'gpu/0'))}]`);
    expect(column(trace.commands, 'durationUs')).toEqual([4, 7]);
    expect(trace.spans.count).toBe(0);
  });

  test("an early MXNet's operators, on a CPU", async () => {
    const marks = ['B', 'E'].map((ph, ts) => ({ ph, ts, name: 'dot', cat: 'category', pid: 0, tid: 5 }));
    expect(commandsOf(await readEvents([processNamed(0, 'cpu/0'), ...marks]))).toEqual(['kernel dot']);
    expect(commandsOf(await readEvents(marks))).toEqual([]);
  });

  const op = (pid, type, name, ts, inputs = []) =>
    slice(type, ts, 2, {
      cat: 'Op',
      pid,
      args: { name, ...Object.fromEntries(inputs.map((input, at) => [`input${at}`, input])) },
    });
  const graph = [
    op(1, 'MatMul', 'fc', 0),
    op(1, 'Identity', 'same', 3, ['fc:0']),
    op(1, 'Relu', 'out', 6, ['same']),
  ];

  test("TensorFlow's stream:all, with edges through operators that ran no kernel", async () => {
    const names = [
      '/job:localhost/device:GPU:0',
      '/device:GPU:0/stream:all',
      '/device:GPU:0/stream:12',
      '/device:GPU:0/stream:13',
    ];
    const trace = await readEvents([
      ...names.map((name, at) => processNamed(at + 1, `${name} Compute`)),
      ...graph,
      ...[2, 3].map((pid) => op(pid, 'MatMul', 'fc:MatMul', 10)),
      ...[2, 4].map((pid) => op(pid, 'Relu', 'out', 20)),
    ]);
    expect(commandsOf(trace)).toEqual(['kernel MatMul', 'kernel Relu']);
    expect(edgesOf(trace)).toEqual(['0>1']);
    expect(column(trace.commands, 'enqueueUs')).toEqual([0, 6]);
  });

  test("TensorFlow's copies under an operator's name, on a stream of two rows", async () => {
    const trace = await readEvents([
      ...['memcpy', 'stream:7'].map((name, at) => processNamed(at + 1, `/gpu:0/${name} Compute`)),
      ...[1, 2].map((pid) => op(pid, 'MatMul', 'fc', 10)),
      { ...op(2, 'MatMul', 'fc', 12), tid: 2 },
    ]);
    expect([commandsOf(trace), edgesOf(trace)]).toEqual([['copy MatMul', 'kernel MatMul'], ['0>1']]);
  });

  test("TensorFlow's inputs from another device", async () => {
    expect(edgesOf(await readEvents([graph[0], op(2, 'Relu', 'out', 6, ['fc/_12'])]))).toEqual(['0>1']);
  });

  test("TensorFlow's host tracer, on a CPU", async () => {
    const trace = await readEvents([
      processNamed(1, '/job:localhost/device:CPU:0 Compute'),
      processNamed(2, '/host:CPU Compute'),
      ...graph,
      op(2, 'MatMul', 'fc', 0),
    ]);
    expect(edgesOf(trace)).toEqual(['0>1', '1>2']);
    expect(trace.commands.count).toBe(3);
    expect(trace.info.runtime).toBe('cpu');
  });

  test("XLA's derived rows and host operators, and a loop around its body", async () => {
    const hlo = { args: { hlo_op: 'x' } };
    const onCpu = [slice('while', 0, 10, hlo), slice('fusion', 0, 4, hlo), slice('dot', 5, 4, hlo), {}];
    expect(commandsOf(await readEvents(onCpu))).toEqual(['kernel fusion', 'kernel dot']);
    const trace = await readEvents([
      processNamed(2, '/device:GPU:0'),
      threadNamed(2, 1, 'Stream #13(Compute)'),
      threadNamed(2, 2, 'XLA Ops'),
      slice('MemcpyH2D', 15, 1, { pid: 2 }),
      slice('gemm', 20, 4, { pid: 2, ...hlo }),
      slice('dot', 20, 4, { pid: 2, tid: 2, ...hlo }),
      ...onCpu,
    ]);
    expect(commandsOf(trace)).toEqual(['upload MemcpyH2D', 'kernel gemm']);
  });

  test("ONNX Runtime's fences and, when it has kernels, its nodes", async () => {
    const nodes = [
      slice('a_fence_before', 0, 0, { cat: 'Node' }),
      slice('a_kernel_time', 1, 5, { cat: 'Node' }),
    ];
    expect(commandsOf(await readEvents(nodes))).toEqual(['kernel a_kernel_time']);
    const kernel = slice('conv', 3, 9, { cat: 'Kernel', pid: -1, tid: -1 });
    expect(commandsOf(await readEvents([...nodes, kernel]))).toEqual(['kernel conv']);
  });

  test("ONNX Runtime's copies and streams", async () => {
    const kernel = (name, ts, stream) =>
      slice(name, ts, 1, { cat: 'Kernel', pid: -1, tid: -1, args: { stream } });
    const trace = await readEvents([
      kernel('MemcpyHostToDevice', 0, '7'),
      kernel('memcpy128', 1, '8'),
      kernel('conv', 2, '7'),
    ]);
    expect(commandsOf(trace)).toEqual(['upload MemcpyHostToDevice', 'kernel memcpy128', 'kernel conv']);
    expect(edgesOf(trace)).toEqual(['0>2']);
  });

  test.for([
    ['2.2', threadNamed(1, -94001, 'OpenCL In-Order GPU Queue'), { tid: -94001 }],
    ['3.0.3', { ph: 'M', name: 'clintercept_start_time' }, { tid: -1, args: { id: 0 } }],
  ])("the queues of the Intercept Layer's release %s", async ([, metadata, place]) => {
    const trace = await readEvents([metadata, slice('clFlush', 0, 1), slice('blur', 1, 1, place)]);
    expect([commandsOf(trace), trace.info.producer]).toEqual([['kernel blur'], 'OpenCL Intercept Layer']);
  });

  test("the Intercept Layer's row for each kernel, and no other tool's", async () => {
    const kernel = slice('blur', 1, 1, { tid: 'blur', args: { id: 0 } });
    expect(commandsOf(await readEvents([{ ph: 'M', name: 'clintercept_start_time' }, kernel]))).toEqual([
      'kernel blur',
    ]);
    expect(commandsOf(await readEvents([kernel]))).toEqual([]);
  });

  test("the Intercept Layer's stages", async () => {
    const stages = ['Queued', 'Submitted', 'Execution'].map((stage, at) =>
      slice(`blur (${stage})`, at + 1, 1, { tid: 4.1, args: { id: 0 } }),
    );
    const trace = await readEvents(stages);
    expect(commandsOf(trace)).toEqual(['kernel blur']);
    expect([trace.commands.enqueueUs[0], trace.commands.startUs[0]]).toEqual([1, 3]);
  });
});

describe('phases', () => {
  const at = (ph, name, ts, more = {}) => ({ ph, name, ts, pid: 1, tid: 1, ...more });

  test('begins and ends pair up by time, whatever their order in the file', async () => {
    const trace = await readEvents([
      at('E', '', 9),
      at('B', 'inner', 2),
      at('B', 'outer', 1),
      at('E', '', 4),
      at('E', '', 10),
      at('B', 'open', 11),
    ]);
    expect(spansOf(trace)).toEqual(['host inner 2+2', 'host outer 1+8', 'host open 11+NaN']);
    expect(lacksOf(trace)).toMatch(/without a begin.*\n.*without an end/);
  });

  const nestedPairs = (count) =>
    Array.from({ length: count }, (_, step) =>
      [...'BBEE'].map((ph, index) => at(ph, index === 0 ? 'outer' : 'inner', step * 10 + index)),
    ).flat();

  test('a long trace of begins and ends shows before its end, with the spans that sorting gives', async () => {
    const events = nestedPairs(3000);
    const store = new TraceStore();
    let shownEarly = 0;
    async function* chunks() {
      yield Buffer.from(JSON.stringify(events).slice(0, -1));
      shownEarly = store.trace.spans.count;
    }
    await importLogs([{ name: 'log', chunks: chunks(), isLive: false }], (batch) => store.append(batch));
    expect(shownEarly).toBeGreaterThan(4000);
    expect(spansOf(store.trace).sort()).toEqual(spansOf(await readEvents(events.toReversed())).sort());
    expect(store.trace.spans.count).toBe(6000);
  });

  test('a pair that comes after its time has been shown is kept, and mentioned', async () => {
    const trace = await readEvents([...nestedPairs(1100), at('E', '', 7), at('B', 'late', 5)]);
    expect([trace.spans.count, spansOf(trace).at(-1)]).toEqual([2201, 'host late 5+2']);
    expect(lacksOf(trace)).toContain('long after later ones of their thread (2)');
  });

  test('a flow joins the innermost spans, or leads to the next, and survives an export', async () => {
    const flow = (ph, id, ts, tid, more) => at(ph, 'message', ts, { id, tid, cat: 'ipc', ...more });
    const trace = await readEvents([
      flow('s', 1, 3, 1),
      flow('t', 1, 8, 1),
      flow('f', 1, 21, 2),
      flow('s', 2, 2, 1),
      flow('f', 2, 21, 2, { bp: 'e' }),
      slice('send', 2, 2),
      slice('task', 2, 8),
      slice('loop', 20, 30, { tid: 2 }),
      slice('later', 40, 5, { tid: 2 }),
      slice('receive', 25, 5, { tid: 2 }),
    ]);
    const arrowsOf = (linked) => {
      const { from, to } = flowSpans(linked);
      const nameOf = (span) => linked.strings[linked.spans.name[span]];
      return [...from].map((span, row) => `${nameOf(span)}>${nameOf(to[row])}`);
    };
    expect([trace.spans.count, arrowsOf(trace)]).toEqual([5, ['send>task', 'task>receive', 'send>loop']]);
    expect(arrowsOf(await read([...exportTrace(trace, 'chrome')].join('')))).toEqual(arrowsOf(trace));
  });

  test('asynchronous spans pair up by category, id and name', async () => {
    const [big, bigger] = [{ id: '0x20000000000000' }, { id: '0x20000000000001' }];
    const local = (pid) => ({ pid, id2: { local: '0x1' } });
    const trace = await readEvents([
      at('b', 'a', 1, big),
      at('b', 'a', 2, bigger),
      at('b', 'b', 3, big),
      at('e', 'a', 4, big),
      at('e', 'b', 6, big),
      at('e', 'a', 9, bigger),
      at('n', 'step', 5, big),
      at('S', 'c', 1, local(1)),
      at('S', 'c', 2, local(2)),
      at('F', 'c', 3, local(1)),
      at('F', 'c', 8, local(2)),
    ]);
    expect(spansOf(trace)).toEqual([
      'instant step 5+0',
      'host a 1+3',
      'host a 2+7',
      'host b 3+3',
      'host c 1+2',
      'host c 2+6',
    ]);
  });

  test('counters are split by series and sorted', async () => {
    const trace = await readEvents([
      at('C', 'pets', 5, { args: { cats: 2, dogs: '7' } }),
      at('C', 'pets', 1, { args: { cats: 1 } }),
    ]);
    expect(tracksOf(trace)).toEqual(['process 1 / pets cats', 'process 1 / pets dogs']);
    expect(column(trace.counters, 'value')).toEqual([1, 2, 7]);
  });

  test('flows become launches and edges, or else instants', async () => {
    const kernel = (tid, ts) => slice('k', ts, 2, { cat: 'kernel', pid: 2, tid });
    const flow = (ph, id, ts, pid, tid) => at(ph, 'flow', ts, { id, pid, tid });
    const trace = await readEvents([
      kernel(1, 10),
      kernel(2, 20),
      flow('s', 1, 1, 1, 1),
      flow('t', 1, 11, 2, 1),
      flow('f', 1, 19, 2, 2),
      flow('s', 2, 3, 1, 1),
    ]);
    expect(edgesOf(trace)).toEqual(['0>1']);
    expect(column(trace.commands, 'enqueueUs')).toEqual([1, NaN]);
    expect(spansOf(trace)).toEqual(['instant flow 3+0']);
  });

  test('every other phase is a moment, and an undefined one is a problem', async () => {
    const trace = await readEvents([...'iIPRNODVvc()?'].map((ph) => at(ph, ph, 1)));
    expect(trace.spans.count).toBe(12);
    expect(trace.problems).toHaveLength(1);
  });
});

test('the scanner agrees with JSON.parse on any names, times, arguments, layout and chunking', async () => {
  const event = fc.record({
    args: fc.dictionary(
      fc.string(),
      fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.array(fc.oneof(fc.string(), fc.array(fc.integer())))),
    ),
    name: fc.string({ unit: 'binary' }),
    ts: fc.double({ min: -1e9, max: 1e9, noNaN: true }),
    dur: fc.double({ min: 0, max: 1e9, noNaN: true }),
  });
  const inputs = [
    fc.array(event, { minLength: 1 }),
    fc.constantFrom('', ' ', '\t'),
    fc.integer({ min: 1, max: 300 }),
  ];
  const property = fc.asyncProperty(...inputs, async (events, indent, chunkBytes) => {
    const traceEvents = events.map((fields) => ({ ...fields, cat: 'cpu_op', ph: 'X' }));
    const { spans, strings, problems } = await read(
      JSON.stringify({ traceEvents }, null, indent),
      chunkBytes,
    );
    expect(problems).toEqual([]);
    expect(column(spans, 'name').map((id) => strings[id])).toEqual(events.map(({ name }) => name));
    expect(column(spans, 'startUs')).toEqual(events.map(({ ts }) => expect.closeTo(ts, 5)));
    expect(column(spans, 'durationUs')).toEqual(events.map(({ dur }) => expect.closeTo(dur, 5)));
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
