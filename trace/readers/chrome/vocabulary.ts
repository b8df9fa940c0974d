import { CommandKind, type KindOf, SpanKind } from '../../model/kinds.ts';
import { isBarrierCall, kindOfEnqueue } from '../intercept/enqueue-kinds.ts';
import { Role } from './rows.ts';

type AnySpanKind = KindOf<typeof SpanKind>;
type AnyCommandKind = KindOf<typeof CommandKind>;

/** What the writers that we know mean by a category. */
export interface Category {
  text: string;
  /** Of the row that its asynchronous spans share. */
  asyncRowName: string;
  role: KindOf<typeof Role>;
  /** Null leaves it to the event's name. */
  spanKind: AnySpanKind | null;
  commandKind: AnyCommandKind | null;
  isApi: boolean;
  /** A record of what a CUDA wait was for. */
  isSync: boolean;
  /** Its flows only repeat what the events' arguments say. */
  hasRedundantFlows: boolean;
}

const deviceCategories = new Map<string, AnyCommandKind | null>([
  ['kernel', CommandKind.kernel],
  ['Kernel', CommandKind.kernel],
  ['gpu_memcpy', null],
  ['Memcpy', null],
  ['gpu_memset', CommandKind.clear],
  ['Memset', CommandKind.clear],
  ['gpu_render', CommandKind.render],
  ['gpu_marker', CommandKind.marker],
  ['gpu_other', CommandKind.other],
  ['mtia_ccp_events', null],
]);
const operatorCategories = new Map<string, KindOf<typeof Role>>([
  ['operator', Role.mxnetOperator],
  ['Op', Role.tensorflowOp],
  ['Node', Role.onnxNode],
]);

export function categoryOf(text: string): Category {
  const isApi = /^(?:Runtime|Api|\w+_runtime|\w+_driver|MXNET_C_API)$/.test(text);
  const isLabel = /^(?:Trace|cuda_event|\w*annotation|[a-z]+_(?:sync|profiler_range))$/i.test(text);
  // Each vendor's build of Kineto has its own prefix.
  const device = text.replace(/^[a-z]+_(memcpy|memset)$/i, (_, kind: string) => `gpu_${kind.toLowerCase()}`);
  const ownKind = /^(?:wait|compile|api)$/.test(text) ? SpanKind[text as 'wait'] : null;
  return {
    text,
    asyncRowName: `${text} (async)`.trim(),
    role: deviceCategories.has(device) ? Role.device : (operatorCategories.get(text) ?? Role.host),
    spanKind: isLabel ? SpanKind.annotation : ownKind,
    commandKind: deviceCategories.get(device) ?? null,
    isApi,
    isSync: text === 'cuda_sync',
    hasRedundantFlows: /^(?:ac2g|async|async_gpu|async_cpu_to_gpu|Commands|DataFlow)$/.test(text),
  };
}

/** What a name says about its event. */
export interface Name {
  text: string;
  /** In the trace's strings. */
  id: number;
  spanKind: AnySpanKind;
  /** The kind of transfer or OpenCL call that it names, if it does. */
  commandKind: AnyCommandKind | null;
  /** ONNX Runtime files its copies under kernels. */
  isOnnxCopy: boolean;
  /** A call that makes one stream wait for another. */
  isStreamWait: boolean;
  isOpenClCall: boolean;
  isOpenClBarrier: boolean;
  /** In the Intercept Layer's stage mode, each command is three spans. */
  stage: 'Queued' | 'Submitted' | 'Execution' | null;
}

const API_CALL = /^(?:cuda|cu|hip|cl|ze)[A-Z]\w*(?:$|\( )/;
const WAITING_CALL =
  /^(?:\w+Synchronize|(?:cuda|hip|cu)Memcpy(?:[23]D|[HD]to[HD]|WithStream|ToSymbol|FromSymbol|Peer)?(?:_v\d+)?$|clFinish|clWaitForEvents|clEnqueue\w+\( (?:.{0,200}[ ;])?blocking)/;
const COMPILING_CALL = /^(?:cl(?:Build|Compile|Link)Program|(?:cu|hip)(?:Module|Library)Load|zeModuleCreate)/;

export function nameOf(text: string, intern: (text: string) => number): Name {
  const stage = / \((Queued|Submitted|Execution)\)$/.exec(text)?.[1] as Name['stage'] | undefined;
  return {
    text,
    id: intern(text),
    spanKind: spanKindOf(text),
    commandKind: text.startsWith('clEnqueue') ? kindOfEnqueue(text) : transferKindOf(text),
    isOnnxCopy: /^Memcpy(?:Host|Device|DeviceArray)To(?:Host|Device|DeviceArray)$/.test(text),
    isStreamWait: /^(?:cuda|cu|hip)StreamWaitEvent/.test(text),
    isOpenClCall: /^cl[A-Z]/.test(text),
    isOpenClBarrier: isBarrierCall(text),
    stage: stage ?? null,
  };
}

function spanKindOf(name: string): AnySpanKind {
  if (name.startsWith('ProfilerStep#')) return SpanKind.annotation;
  // MTIA's runtime has no prefix.
  if (name === 'synchronize' || name === 'synchronizeStream') return SpanKind.wait;
  if (!API_CALL.test(name)) return SpanKind.host;
  if (WAITING_CALL.test(name)) return SpanKind.wait;
  return COMPILING_CALL.test(name) ? SpanKind.compile : SpanKind.api;
}

function transferKindOf(name: string): AnyCommandKind | null {
  if (/^memset/i.test(name)) return CommandKind.clear;
  if (!/^(?:memcpy|Copy(?:Host|Device)To|dma_request)/i.test(name)) return null;
  if (/HtoD|H2D|HostToDevice/.test(name)) return CommandKind.upload;
  return /DtoH|D2H|Device(?:Array)?ToHost/.test(name) ? CommandKind.readback : CommandKind.copy;
}
