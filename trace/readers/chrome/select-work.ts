import { SpanKind } from '../../model/kinds.ts';
import type { Gathered } from './gathered.ts';
import type { Lane } from './lanes.ts';
import { withOpenClBarriers } from './opencl-barriers.ts';
import { Role } from './rows.ts';
import { gpuOf, isHostTracer, isSummary, tidyTensorflowStreams } from './tensorflow-rows.ts';

/** What becomes of the held events of one role on one lane. */
const Fate = {
  span: 0,
  /** A span over work that is counted elsewhere. */
  label: 1,
  dropped: 2,
  /** An operator on the CPU. It counts as work only in a trace where no device did any. */
  standIn: 3,
  work: 4,
  /** Work on an in-order stream. */
  streamWork: 5,
} as const;

export interface Selection {
  /** Held rows, in queue order. */
  work: number[];
  /** Held rows that are spans. */
  spans: number[];
  /** By lane. */
  isStream: boolean[];
  isStandIn: boolean;
}

/** Decides which held events are the device's work, so that nothing counts twice. */
export function selectWork(gathered: Gathered): Selection {
  const { held, lanes } = gathered;
  tidyTensorflowStreams(gathered);
  const fates = fatesOf(gathered);
  const isStandIn = !fates.includes(Fate.work) && !fates.includes(Fate.streamWork);
  const selection: Selection = { work: [], spans: [], isStream: lanes.all.map(() => false), isStandIn };
  for (let row = 0; row < held.count; row++) {
    const fate = fates[row];
    if (fate === Fate.label) held.spanKind[row] = SpanKind.annotation;
    if (fate === Fate.streamWork) selection.isStream[held.lane[row]] = true;
    if (fate >= (isStandIn ? Fate.standIn : Fate.work)) selection.work.push(row);
    else if (fate !== Fate.dropped) selection.spans.push(row);
  }

  const { startUs, correlation, role } = held;
  // Our own export lists its commands in queue order already.
  if (gathered.isOwnExport) return selection;
  const isNumbered = selection.work.every((row) => role[row] === Role.openclCommand && correlation[row] >= 0);
  selection.work.sort(
    isNumbered
      ? (a, b) => correlation[a] - correlation[b]
      : (a, b) => startUs[a] - startUs[b] || correlation[a] - correlation[b] || 0,
  );
  selection.work = withOpenClBarriers(gathered, withoutContainers(gathered, selection));
  return selection;
}

function fatesOf(gathered: Gathered): Uint8Array {
  const { held, lanes } = gathered;
  const inUse = new Map<number, Lane[]>();
  const fatesByLane = lanes.all.map((): number[] => []);
  for (let row = 0; row < held.count; row++) {
    const role = held.role[row];
    const lane = held.lane[row];
    if (fatesByLane[lane][role] !== undefined) continue;
    fatesByLane[lane][role] = Fate.span;
    if (!inUse.has(role)) inUse.set(role, []);
    inUse.get(role)!.push(lanes.all[lane]);
  }
  for (const [role, ofRole] of inUse) {
    const fateOf = ruleFor(role, ofRole, gathered, inUse.has(Role.mxnetOperator));
    for (const lane of ofRole) fatesByLane[lane.index][role] = fateOf(lane);
  }
  const fates = new Uint8Array(held.count);
  for (let row = 0; row < held.count; row++) fates[row] = fatesByLane[held.lane[row]][held.role[row]];
  return fates;
}

function ruleFor(
  role: number,
  lanes: Lane[],
  { isOwnExport }: Gathered,
  hasOperators: boolean,
): (lane: Lane) => number {
  switch (role) {
    case Role.device:
      return ({ tid }) => (isOwnExport || tid === '-1' ? Fate.work : Fate.streamWork);
    case Role.openclCommand:
      return () => Fate.work;
    case Role.onnxNode:
      return () => Fate.standIn;
    case Role.mxnetOperator:
      return ({ process: { name } }) =>
        name.startsWith('gpu/') ? Fate.work : /^cpu[/ ]/.test(name) ? Fate.standIn : Fate.span;
    case Role.mxnetEcho:
      return () => (hasOperators ? Fate.dropped : Fate.span);
    case Role.flowStep:
    case Role.done:
      return () => Fate.dropped;
    case Role.tensorflowOp:
      return tensorflowRule(lanes);
    case Role.xlaOp:
      return xlaRule(lanes);
    default:
      return () => Fate.span;
  }
}

/**
 * TensorFlow 1 lists a GPU's work under each stream, and again under "stream:all" or "memcpy". Its later
 * releases also list the operators of every device again, under "/host:CPU".
 */
function tensorflowRule(lanes: Lane[]): (lane: Lane) => number {
  const hasStreams = new Set(lanes.filter((lane) => !isSummary(lane)).map(gpuOf));
  const hasOperators = lanes.some((lane) => gpuOf(lane) === undefined && !isHostTracer(lane));
  return (lane) => {
    const device = gpuOf(lane);
    if (device === undefined) return isHostTracer(lane) && hasOperators ? Fate.label : Fate.standIn;
    if (!isSummary(lane)) return Fate.streamWork;
    return hasStreams.has(device) ? Fate.dropped : Fate.work;
  };
}

/** JAX and TensorFlow 2 add rows of operators, modules and steps that are derived from a device's streams. */
function xlaRule(lanes: Lane[]): (lane: Lane) => number {
  const isStream = ({ name }: Lane): boolean => name.startsWith('Stream #');
  const hasStreams = new Set(lanes.filter(isStream).map(({ process }) => process));
  return (lane) => {
    if (!lane.process.name.startsWith('/device:')) return Fate.standIn;
    if (isStream(lane)) return Fate.streamWork;
    return lane.name === 'XLA Ops' && !hasStreams.has(lane.process) ? Fate.work : Fate.label;
  };
}

/** A loop or a branch of XLA or ONNX Runtime spans the operators inside it, which are the work. */
function withoutContainers({ held }: Gathered, { work, spans, isStream }: Selection): number[] {
  const { role, lane, startUs, durationUs } = held;
  const containers = new Set<number>();
  const latestByLane: number[] = [];
  for (const row of work) {
    if ((role[row] !== Role.xlaOp && role[row] !== Role.onnxNode) || isStream[lane[row]]) continue;
    const latest = latestByLane[lane[row]] ?? row;
    latestByLane[lane[row]] = row;
    const [outer, inner] =
      startUs[row] === startUs[latest] && durationUs[row] > durationUs[latest]
        ? [row, latest]
        : [latest, row];
    // Times are rounded, so a neighbour of no length may seem to lie inside.
    if (
      outer !== inner &&
      durationUs[inner] > 0 &&
      startUs[inner] + durationUs[inner] <= startUs[outer] + durationUs[outer]
    )
      containers.add(outer);
  }
  for (const row of containers) {
    held.spanKind[row] = SpanKind.annotation;
    spans.push(row);
  }
  return containers.size === 0 ? work : work.filter((row) => !containers.has(row));
}
