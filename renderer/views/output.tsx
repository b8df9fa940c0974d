import { Copy } from 'lucide-react';
import { type ReactElement, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { OutputChunk, RunState } from '../../main/protocol/types.ts';
import { Card } from '../components/card.tsx';
import { copyText } from '../components/copy.ts';
import { EmptyState } from '../components/empty-state.tsx';
import { IconButton } from '../components/icon-button.tsx';
import { showError } from '../components/toast.tsx';
import { isLive, request, useSession } from '../state/index.ts';

/** Laying out more would make a chatty workload slow the window. */
const KEPT_CHARACTERS = 100_000;
const REST_MS = 150;
// oxlint-disable-next-line no-control-regex -- a terminal's colour and cursor codes
const terminalCodes = /\x1b\[[0-?]*[ -/]*[@-~]/g;

interface Output {
  /** The next chunk to ask for. */
  nextChunk: number;
  /** Neighbouring chunks of one stream are joined. */
  blocks: OutputChunk[];
  isTrimmed: boolean;
}

function extended(output: Output, firstChunk: number, chunks: OutputChunk[]): Output {
  const blocks: OutputChunk[] = [];
  let room = KEPT_CHARACTERS;
  for (const { stream, text } of [...output.blocks, ...chunks].reverse()) {
    if (room <= 0) break;
    const kept = text.slice(-room).replace(terminalCodes, '');
    if (blocks.at(-1)?.stream === stream) blocks.push({ stream, text: kept + blocks.pop()!.text });
    else blocks.push({ stream, text: kept });
    room -= text.length;
  }
  const isTrimmed = output.isTrimmed || room <= 0 || firstChunk > output.nextChunk;
  return { nextChunk: firstChunk + chunks.length, blocks: blocks.reverse(), isTrimmed };
}

function RunOutput({ run }: { run: RunState }): ReactElement {
  const [output, setOutput] = useState<Output>({ nextChunk: 0, blocks: [], isTrimmed: false });
  const isBehind = output.nextChunk < run.outputChunks;
  useEffect(() => {
    if (!isBehind) return undefined;
    const ask = async (): Promise<void> => {
      const { firstChunk, chunks } = await request('output', { runId: run.id, fromChunk: output.nextChunk });
      setOutput(extended(output, firstChunk, chunks));
    };
    const complain = (error: unknown): void => {
      if (useSession.getState().session?.current?.id === run.id) showError(error);
    };
    const timer = setTimeout(() => ask().catch(complain), output.nextChunk === 0 ? 0 : REST_MS);
    return () => clearTimeout(timer);
  }, [run.id, isBehind, output]);

  const scroller = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [output]);

  if (run.outputChunks === 0) {
    return (
      <EmptyState title={isLive(run) && run.request ? 'No output yet' : 'No output'}>
        {run.request
          ? 'What the workload prints appears here.'
          : 'A file holds no output. Run a script or a page to see what it prints.'}
      </EmptyState>
    );
  }
  const copy = (): void => copyText(output.blocks.map(({ text }) => text).join(''), 'the output');
  return (
    <div className="card-grid output-view">
      <Card
        title="Output"
        note={output.isTrimmed ? 'only the latest is kept' : undefined}
        actions={<IconButton icon={Copy} label="Copy the output" onClick={copy} />}
      >
        <pre
          tabIndex={0}
          ref={scroller}
          onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
            isAtEnd.current = scrollHeight - scrollTop - clientHeight < 8;
          }}
        >
          {output.blocks.map(({ stream, text }, index) => (
            <span key={index} className={stream}>
              {text}
            </span>
          ))}
        </pre>
      </Card>
    </div>
  );
}

export function OutputView(): ReactElement | null {
  const run = useSession(({ session }) => session?.current);
  return run ? <RunOutput key={run.id} run={run} /> : null;
}
