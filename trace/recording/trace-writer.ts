import type { KindOf, TrackKind } from '../model/kinds.ts';
import type { Note } from '../model/notes.ts';
import { type TableName, tableNames } from '../model/schema.ts';
import { type BatchDirectory, encodeBatch } from './batch.ts';
import { TableWriter } from './table-writer.ts';

const FULL_ROWS = 32_768;
const FULL_STRING_CHARS = 1 << 20;
/** Forgetting old strings keeps a producer's memory flat; the store merges the repeats. */
const REMEMBERED_STRINGS = 1 << 16;

/** Turns one producer's events into batches. It flushes only when told to, so never inside an event. */
export class TraceWriter {
  readonly tracks = new TableWriter('tracks');
  readonly trackNames = new TableWriter('trackNames');
  readonly resources = new TableWriter('resources');
  readonly programs = new TableWriter('programs');
  readonly spans = new TableWriter('spans');
  readonly commands = new TableWriter('commands');
  readonly timings = new TableWriter('timings');
  readonly edges = new TableWriter('edges');
  readonly syncs = new TableWriter('syncs');
  readonly syncTargets = new TableWriter('syncTargets');
  readonly cacheEvents = new TableWriter('cacheEvents');
  readonly counters = new TableWriter('counters');
  readonly allocations = new TableWriter('allocations');
  readonly flows = new TableWriter('flows');

  private readonly tables: TableWriter<TableName>[] = tableNames.map((name) => this[name]);
  private readonly producer: number;
  private readonly onBatch: (batch: Uint8Array) => void;
  private readonly stringIds = new Map<string, number>();
  private stringCount = 1;
  private newStrings: string[] = [];
  private newStringChars = 0;
  private notes: Note[] = [];
  private sequence = 0;

  constructor(
    onBatch: (batch: Uint8Array) => void,
    producer = crypto.getRandomValues(new Uint32Array(1))[0],
  ) {
    this.producer = producer;
    this.onBatch = onBatch;
  }

  /** The id stays valid for the writer's life, so hot paths can keep it. */
  intern(text: string): number {
    if (text === '') return 0;
    let id = this.stringIds.get(text);
    if (id === undefined) {
      if (this.stringIds.size === REMEMBERED_STRINGS) this.stringIds.clear();
      this.stringIds.set(text, (id = this.addString(text)));
    }
    return id;
  }

  /** For a caller that remembers its own texts, so that this one is probably new. The store merges repeats. */
  addString(text: string): number {
    if (text === '') return 0;
    this.newStrings.push(text);
    this.newStringChars += text.length;
    return this.stringCount++;
  }

  addTrack(kind: KindOf<typeof TrackKind>, name: string, group: string, unit = ''): number {
    return this.tracks.append({
      kind,
      name: this.intern(name),
      group: this.intern(group),
      unit: this.intern(unit),
    });
  }

  note(note: Note): void {
    this.notes.push(note);
  }

  /** Cheap enough to ask after every event. */
  get isFull(): boolean {
    const rows =
      this.spans.pending +
      this.commands.pending +
      this.timings.pending +
      this.edges.pending +
      this.syncs.pending +
      this.cacheEvents.pending +
      this.counters.pending +
      this.allocations.pending +
      this.flows.pending;
    return rows >= FULL_ROWS || this.newStringChars >= FULL_STRING_CHARS;
  }

  /** Rows in the longest table, to hold against `limits.events`. */
  get longestTableRows(): number {
    return Math.max(...this.tables.map((table) => table.count));
  }

  flush(): void {
    const used = this.tables.filter((table) => table.pending > 0);
    if (used.length === 0 && this.notes.length === 0 && this.newStrings.length === 0) return;
    const parts = used.map((table) => table.pendingPart());
    const directory: BatchDirectory = {
      producer: this.producer,
      sequence: this.sequence++,
      strings: this.newStrings,
      notes: this.notes,
      tables: parts.map((part) => part.directory),
    };
    const batch = encodeBatch(
      directory,
      parts.flatMap((part) => part.bytes),
    );
    for (const table of used) table.startNextBatch();
    this.newStrings = [];
    this.newStringChars = 0;
    this.notes = [];
    this.onBatch(batch);
  }
}
