import { CommandFlag, CommandKind, EdgeReason, type KindOf, NO_ROW, TrackKind } from '../model/kinds.ts';
import { ByteMemo } from './byte-memo.ts';
import { Byte } from './bytes.ts';
import { addEdges, addFlush, addWait } from './dependencies.ts';
import { detached, lastIndexOfChar, LineReader } from './line-reader.ts';
import type { LogFormat } from './log-format.ts';
import type { LogOutput } from './log-output.ts';
import { type KernelShape, kernelShape, numbersIn, setShape } from './work-sizes.ts';

export const cldnnFormat: LogFormat = {
  id: 'cldnn',
  title: 'clDNN engine logs',
  signature:
    /Engine configuration:\s*$|, gws: \([\d, ]{0,70}\), lws: \(|\[\d{1,10}\] (?:Barrier\s?$|Marker with dependencies: |Wait for events?: )/m,
  createReader: (output) => new CldnnReader(output),
};

const KERNEL = /^(.+), gws: \(((?:\d+, ){0,2}\d+|)\), lws: \(((?:\d+, ){0,2}\d+|)\), deps: $/s;
const OTHER_RECORD = /\[(\d{1,10})\] (Barrier$|Flush$|Marker with dependencies: |Wait for events?: )/;
/** The last bracketed number before the name, since a log prefix may have its own. */
const PREFIXED_KERNEL = /^.*\[(\d{1,10})\] /s;

class CldnnReader extends LineReader {
  private readonly track: number;
  private readonly shapes = new ByteMemo((text) => this.shapeOf(text));
  private rowsByStamp: number[] = [];
  private lastStamp = 0;
  /** A barrier that no command has followed yet. */
  private barrier: { stamp: number; textOffset: number } | null = null;
  /** The header block being read. */
  private section: string | null = null;
  private isOutOfOrder = false;
  private hasBarriers = false;
  private hasDependencies = false;
  private hasUnknownDependencies = false;

  constructor(output: LogOutput) {
    super(output);
    this.track = output.writer.addTrack(TrackKind.queue, 'Queue', 'clDNN');
    output.info({ producer: 'clDNN', runtime: 'opencl', timing: 'off', barriers: 'logged' });
    output.lack(
      'times',
      'A clDNN log has no times, so commands are shown in queue order. For times, run the program under the OpenCL Intercept Layer with ChromePerformanceTiming=1.',
    );
  }

  protected readLine(text: string): void {
    if (this.readKernel(text) || this.readOtherRecord(text)) this.section = null;
    else if (/^\s*\[\d+\]|, gws: |, lws: |, deps: /.test(text)) this.damaged('is not a whole clDNN record');
    else if (this.isUnended && /^\s*\[\d*$/.test(text)) this.damaged('');
    else this.readHeader(text);
  }

  protected conclude(): void {
    this.placeBarrier();
    this.describeOrder();
    if (this.hasUnknownDependencies) {
      this.output.lack(
        'dependencies',
        'Some commands wait for events that are not in the log: user events ("unk"), or lines that are missing.',
      );
    } else if (this.isOutOfOrder && !this.hasDependencies) {
      this.output.lack(
        'dependencies',
        'Out of order, clDNN logs barriers but no dependencies. It lists them only with host_out_of_order off, which releases since May 2018 allow only by a patch.',
      );
    }
  }

  private readKernel(text: string): boolean {
    const depsAt = lastIndexOfChar(text, Byte.openParenthesis);
    let nameAt = text.indexOf(']') + 2;
    if (depsAt < nameAt) return false;
    let stamp = text.charCodeAt(0) === Byte.openBracket ? this.numberIn(1, nameAt - 2) : NaN;
    let shape = Number.isNaN(stamp) ? null : this.lookUp(this.shapes, nameAt, depsAt);
    if (shape === null) {
      const prefixed = PREFIXED_KERNEL.exec(text);
      // Part of a record in the prefix means that two lines ran together.
      if (prefixed === null || prefixed[0].includes(', gws: ')) return false;
      [nameAt, stamp] = [prefixed[0].length, Number(prefixed[1])];
      shape = nameAt < depsAt ? this.lookUp(this.shapes, nameAt, depsAt) : null;
    }
    const sources = shape && this.rowsListed(text, depsAt);
    if (shape === null || sources === null) return false;
    setShape(this.output.writer, this.addCommand(CommandKind.kernel, stamp, this.textOffset), shape);
    this.addDependencies(sources);
    return true;
  }

  private shapeOf(text: string): KernelShape | null {
    const match = PREFIXED_KERNEL.test(text) ? null : KERNEL.exec(text);
    return match && kernelShape(this.output.writer, match[1], numbersIn(match[2]), numbersIn(match[3]));
  }

  private readOtherRecord(text: string): boolean {
    const match = OTHER_RECORD.exec(text);
    if (match === null) return false;
    const { writer } = this.output;
    const [stamp, words, listAt] = [Number(match[1]), match[2], match.index + match[0].length];
    // A kernel's own barrier comes right before it.
    this.placeBarrier();
    if (words === 'Barrier') {
      this.barrier = { stamp, textOffset: this.textOffset };
      // A later wait for it is a wait for what came before it.
      this.bind(stamp, writer.commands.count - 1);
      if (!this.hasBarriers) this.describeOrder((this.hasBarriers = true));
      return true;
    }
    if (words === 'Flush') {
      addFlush(writer);
      return true;
    }
    const rows =
      words === 'Wait for event: ' ? this.rowsIn(text, listAt, text.length) : this.rowsListed(text, listAt);
    if (rows === null) return false;
    if (words.startsWith('Wait')) {
      addWait(writer, rows);
    } else {
      this.addMarker('Marker', stamp, this.textOffset);
      this.addDependencies(rows);
    }
    return true;
  }

  private readHeader(text: string): void {
    const title = /(Engine (?:configuration|info)):$/.exec(text);
    if (title) this.section = detached(title[1]);
    if (title || this.section === null) return;
    const setting = / {2}(\w[\w -]{0,40}):(?: |$)/.exec(text) ?? /^\s?(\w[\w -]{0,40}):(?: |$)/.exec(text);
    if (setting === null) return;
    const value = text.slice(setting.index + setting[0].length);
    this.output.property(this.section, setting[1], value);
    // An early release prints 0 or 1 here, but of the profiling flag, so there the records decide.
    if (setting[1] === 'out-of-order' && /^(?:true|false)$/.test(value)) {
      this.hasDependencies = value === 'false';
      this.describeOrder(value === 'true');
    }
  }

  /** The commands in a list such as "(3, unk)" that ends the line, with NO_ROW for others. Null if it is no list. */
  private rowsListed(text: string, at: number): number[] | null {
    const last = text.length - 1;
    const isList =
      text.charCodeAt(at) === Byte.openParenthesis && text.charCodeAt(last) === Byte.closeParenthesis;
    return isList ? this.rowsIn(text, at + 1, last) : null;
  }

  private rowsIn(text: string, first: number, last: number): number[] | null {
    const rows: number[] = [];
    for (let start = first, end = first; start < last; start = end + 2) {
      for (end = start; end < last && text.charCodeAt(end) !== Byte.comma;) end++;
      const stamp = this.numberIn(start, end);
      if (Number.isNaN(stamp) && text.slice(start, end) !== 'unk') return null;
      rows.push(this.rowsByStamp[stamp] ?? NO_ROW);
    }
    return rows;
  }

  private addDependencies(sources: number[]): void {
    if (sources.length === 0) return;
    addEdges(this.output.writer, sources, EdgeReason.explicit);
    this.hasUnknownDependencies ||= sources.includes(NO_ROW);
    if (this.hasDependencies) return;
    this.hasDependencies = true;
    this.describeOrder();
  }

  private addCommand(kind: KindOf<typeof CommandKind>, stamp: number, textOffset: number): number {
    const { commands } = this.output.writer;
    this.bind(stamp, commands.count);
    const slot = commands.add();
    const { columns } = commands;
    columns.track[slot] = this.track;
    columns.kind[slot] = kind;
    columns.stamp[slot] = stamp;
    columns.textOffset[slot] = textOffset;
    if (this.barrier !== null) columns.flags[slot] = CommandFlag.barrier;
    this.barrier = null;
    return slot;
  }

  private addMarker(name: string, stamp: number, textOffset: number): void {
    const { writer } = this.output;
    const slot = this.addCommand(CommandKind.marker, stamp, textOffset);
    writer.commands.columns.name[slot] = writer.intern(name);
  }

  /** A barrier is a flag on the command after it. One with no kernel after it was made for a marker. */
  private placeBarrier(): void {
    if (this.barrier !== null) this.addMarker('Barrier', this.barrier.stamp, this.barrier.textOffset);
  }

  private bind(stamp: number, row: number): void {
    // Stamps start again where the logs of two engines were put together.
    if (stamp < this.lastStamp) this.rowsByStamp = [];
    this.lastStamp = stamp;
    this.rowsByStamp[stamp] = row;
  }

  private describeOrder(isOutOfOrder = this.isOutOfOrder): void {
    this.isOutOfOrder = isOutOfOrder;
    const known = this.hasUnknownDependencies ? 'partial' : 'complete';
    this.output.info({
      order: isOutOfOrder ? 'out-of-order' : this.hasDependencies ? 'in-order' : null,
      dependencies: this.hasDependencies ? known : 'unknown',
    });
  }
}
