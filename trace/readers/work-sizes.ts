import { NO_ROW } from '../model/kinds.ts';
import type { TraceWriter } from '../recording/trace-writer.ts';

/** The columns that every launch of an OpenCL kernel with the same ranges shares. */
export interface KernelShape {
  name: number;
  detail: number;
  program: number;
  groups: number[];
}

/** With no local range the driver picks one, so the number of groups is unknown. */
export function kernelShape(
  writer: TraceWriter,
  kernelName: string,
  gws: number[],
  lws: number[],
): KernelShape {
  const name = writer.intern(kernelName);
  const detail = writer.intern(JSON.stringify({ gws, lws }));
  if (lws.length === 0 || lws.includes(0)) return { name, detail, program: NO_ROW, groups: [0, 0, 0] };
  const [localX, localY = 1, localZ = 1] = lws;
  const program = writer.programs.append({ entryPoint: name, localX, localY, localZ });
  const groups = [localX, localY, localZ].map((local, axis) =>
    gws.length === 0 ? 0 : Math.ceil((gws[axis] ?? 1) / local),
  );
  return { name, detail, program, groups };
}

export function setShape({ commands: { columns } }: TraceWriter, slot: number, shape: KernelShape): void {
  columns.name[slot] = shape.name;
  columns.detail[slot] = shape.detail;
  columns.program[slot] = shape.program;
  columns.groupsX[slot] = shape.groups[0];
  columns.groupsY[slot] = shape.groups[1];
  columns.groupsZ[slot] = shape.groups[2];
}

export function numbersIn(text: string): number[] {
  return text.match(/\d+/g)?.map(Number) ?? [];
}
