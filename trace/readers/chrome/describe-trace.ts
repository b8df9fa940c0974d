import { formatCount } from '../../format/units.ts';
import { NO_ROW, TrackKind } from '../../model/kinds.ts';
import { noteSchema, type TraceInfo } from '../../model/notes.ts';
import type { Gathered } from './gathered.ts';
import type { Queue } from './queue.ts';
import { Role } from './rows.ts';

interface Producer {
  name: string;
  runtime: TraceInfo['runtime'];
  /** How to get the device's work, and its dependencies, into the trace. */
  forKernels: string;
  forDependencies: string;
}

const NO_SETTING = 'It has no setting that adds them.';

/** Each with a test of the file. The first that passes wrote it. */
const producers: [(gathered: Gathered, roles: Uint8Array) => boolean, Producer][] = [
  [
    ({ categories, members }) =>
      'deviceProperties' in members ||
      ['cpu_op', 'Operator', 'cuda_runtime', 'ac2g'].some((category) => categories.has(category)),
    {
      name: 'PyTorch',
      runtime: 'cuda',
      forKernels:
        'Add ProfilerActivity.CUDA to the activities of torch.profiler.profile, and collect no CUPTI counters in the same run.',
      forDependencies: '',
    },
  ],
  [
    ({ isInterceptLayer }, roles) => isInterceptLayer || roles.includes(Role.openclCommand),
    {
      name: 'OpenCL Intercept Layer',
      runtime: 'opencl',
      forKernels: 'Set ChromePerformanceTiming=1.',
      forDependencies:
        'Record with CallLogging=1 and LogToFile=1 too, and open clintercept_log.txt together with this trace.',
    },
  ],
  [
    ({ categories }, roles) => categories.has('Session') || roles.includes(Role.onnxNode),
    {
      name: 'ONNX Runtime',
      runtime: 'cuda',
      forKernels: 'For GPU kernels, build it with --enable_cuda_profiling.',
      forDependencies: NO_SETTING,
    },
  ],
  [
    ({ categories }, roles) => categories.has('MXNET_C_API') || roles.includes(Role.mxnetOperator),
    {
      name: 'MXNet',
      runtime: 'cuda',
      forKernels: 'Call profiler.set_config(profile_all=True).',
      forDependencies: NO_SETTING,
    },
  ],
  [
    (_, roles) => roles.includes(Role.tensorflowOp),
    {
      name: 'TensorFlow',
      runtime: 'cuda',
      forKernels: 'For GPU kernels, run with RunOptions.FULL_TRACE and with CUPTI on the library path.',
      forDependencies: '',
    },
  ],
  [
    (_, roles) => roles.includes(Role.xlaOp),
    {
      name: 'XLA (JAX or TensorFlow)',
      runtime: 'cuda',
      forKernels: 'For GPU kernels, CUPTI must be on the library path.',
      forDependencies: NO_SETTING,
    },
  ],
];
const unknownProducer: Producer = {
  name: 'Chrome trace',
  runtime: 'unknown',
  forKernels:
    'Device work is recognised in the traces of PyTorch, TensorFlow, JAX, MXNet, ONNX Runtime and the OpenCL Intercept Layer.',
  forDependencies: '',
};

/** Says who wrote the trace, what it has and what it lacks. */
export function describeTrace(queue: Queue, unknownWaits: number): void {
  const { gathered, work, hasEdges, isStandIn } = queue;
  const { output, held, barrierCalls, launches } = gathered;
  describeMembers(gathered);
  if (gathered.isOwnExport) {
    const note = noteSchema.safeParse({ type: 'info', info: gathered.members.queuescope });
    if (note.data?.type === 'info') output.info({ ...note.data.info, format: 'chrome-trace' });
    return;
  }

  const roles = held.role.subarray(0, held.count);
  const producer = producers.find(([wroteIt]) => wroteIt(gathered, roles))?.[1] ?? unknownProducer;
  const knowsEveryWait = producer.name === 'PyTorch' && unknownWaits === 0 && launches.count > 0;
  const hasCalls = barrierCalls.length > 0 || launches.count > 0;
  output.info({
    producer: producer.name,
    runtime: isStandIn && producer.runtime === 'cuda' ? 'cpu' : producer.runtime,
    timing: 'kernel',
    barriers: producer.runtime === 'opencl' && hasCalls ? 'logged' : 'unknown',
    dependencies: hasEdges ? (knowsEveryWait ? 'complete' : 'partial') : 'unknown',
  });

  if (work.length === 0)
    return output.lack('kernels', `This trace has no device work. ${producer.forKernels}`);
  if (isStandIn)
    output.lack(
      'kernels',
      `This trace has no GPU work, so the operators' time on the host is shown as kernels. ${producer.forKernels}`,
    );
  if (!hasEdges)
    output.lack(
      'dependencies',
      `The trace of ${producer.name} has no dependencies. ${producer.forDependencies}`.trim(),
    );
  if (unknownWaits > 0) {
    const setting =
      gathered.syncRecords.length > 0
        ? ''
        : ' Pass experimental_config=torch.profiler._ExperimentalConfig(enable_cuda_sync_events=True) to the profiler.';
    output.lack(
      'dependencies',
      `The trace does not say what some waits between streams were for (${formatCount(unknownWaits)}).${setting}`,
    );
  }
  if (producer.runtime === 'opencl' && !hasCalls)
    output.lack('barriers', 'Barriers and launches show only as host calls. Set ChromeCallLogging=1.');
  if (producer.name === 'PyTorch' && gathered.samples.count === 0)
    output.lack('memory', 'This trace has no memory totals. Pass profile_memory=True to the profiler.');
}

function describeMembers({ members, output, lanes }: Gathered): void {
  for (const [key, value] of Object.entries(members)) {
    if (typeof value !== 'object') output.property('Trace', key, String(value));
  }
  const devices: unknown[] = Array.isArray(members.deviceProperties) ? members.deviceProperties : [];
  const used = new Set(
    lanes.all.filter(({ tracks }) => tracks[TrackKind.queue] !== NO_ROW).map(({ process }) => process.pid),
  );
  for (const device of devices) {
    const { id, ...properties } = Object(device) as Record<string, unknown>;
    if (typeof id === 'object' || !used.has(String(id))) continue;
    for (const [key, value] of Object.entries(properties)) {
      if (typeof value !== 'object') output.property(`GPU ${id}`, key, String(value));
    }
    if (typeof properties.name === 'string')
      output.info({ adapter: { name: properties.name, backend: 'unknown', software: false } });
  }
}
