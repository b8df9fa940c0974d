import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { limits } from '../../trace/model/limits.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

interface Message {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

/** The DevTools protocol over a pair of pipes. Unlike a debugging port, no page or other user can reach it. */
export class DevToolsPipe {
  /** Gets the start of a message that was dropped for its size. */
  onOversized: (head: string) => void = () => {};
  private readonly output: Writable;
  private readonly listeners = new Map<string, (params: never, sessionId: string) => void>();
  private readonly replies = new Map<number, (reply: Message) => void>();
  private lastId = 0;
  private isClosed = false;
  private parts: Buffer[] = [];
  private messageBytes = 0;

  constructor(output: Writable, input: Readable) {
    this.output = output;
    // A broken pipe shows as the input closing.
    for (const stream of [input, output]) stream.on('error', () => {});
    input.on('data', (chunk: Buffer) => this.receive(chunk));
    input.on('close', () => {
      this.isClosed = true;
      for (const reply of this.replies.values()) reply({ error: { message: 'The browser has closed.' } });
    });
  }

  /** Without `sessionId`, the command is for the browser itself. */
  send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]['paramsType'][0],
    sessionId?: string,
  ): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw new Error('The browser has closed.');
      const id = ++this.lastId;
      this.replies.set(id, ({ result, error }) => {
        this.replies.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result as Commands[M]['returnType']);
      });
      this.output.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  }

  /** One listener an event. */
  on<E extends keyof Events>(event: E, listener: (params: Events[E][0], sessionId: string) => void): void {
    this.listeners.set(event, listener);
  }

  private receive(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      const end = chunk.indexOf(0, start);
      const part = chunk.subarray(start, end < 0 ? undefined : end);
      this.messageBytes += part.length;
      if (this.messageBytes <= limits.messageBytes) this.parts.push(part);
      if (end < 0) return;
      start = end + 1;

      const bytes = Buffer.concat(this.parts);
      const isWhole = bytes.length === this.messageBytes;
      this.parts = [];
      this.messageBytes = 0;
      if (isWhole) this.dispatch(JSON.parse(bytes.toString()));
      else this.onOversized(bytes.toString('utf8', 0, 100));
    }
  }

  private dispatch(message: Message): void {
    if (message.id !== undefined) this.replies.get(message.id)?.(message);
    else this.listeners.get(message.method ?? '')?.(message.params as never, message.sessionId ?? '');
  }
}
