import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { copyText } from '../components/copy.ts';
import { IconButton } from '../components/icon-button.tsx';
import { useReply } from '../components/use-reply.ts';
import { currentTrace, useSession } from '../state/index.ts';
import { Fields, Section } from './parts.tsx';
import { recordFields } from './record-fields.ts';

const MOST_FIELDS = 200;
const MOST_CHARACTERS = 2000;

const clipped = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

function RecordSection({ title, text }: { title: string; text: string }): ReactElement {
  const fields = recordFields(text);
  return (
    <Section
      title={title}
      actions={
        <IconButton icon={Copy} label={`Copy: ${title}`} onClick={() => copyText(text, 'the record')} />
      }
    >
      {fields ? (
        <Fields fields={fields.slice(0, MOST_FIELDS).map(([name, value]) => [name, clipped(value)])} />
      ) : (
        <pre className="code wrapped">{clipped(text)}</pre>
      )}
    </Section>
  );
}

/** An event's further fields, and its record in the log that it came from, which is read only now. */
export function EventRecord({ table, row }: { table: 'commands' | 'spans'; row: number }): ReactElement {
  const trace = currentTrace();
  const runId = useSession(({ session }) => session?.current?.id);
  const offset = trace[table].textOffset[row];
  const text = useReply('recordText', runId === undefined || Number.isNaN(offset) ? null : { runId, offset });
  const detail = trace.strings[trace[table].detail[row]];
  return (
    <>
      {detail && <RecordSection title="Details" text={detail} />}
      {text && <RecordSection title="In the log" text={text} />}
    </>
  );
}
