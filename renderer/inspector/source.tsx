import { Copy } from 'lucide-react';
import type { ReactElement } from 'react';
import { copyText } from '../components/copy.ts';
import { IconButton } from '../components/icon-button.tsx';
import { useReply } from '../components/use-reply.ts';
import { lineOf, shortLocation } from '../views/wording.ts';
import { Section } from './parts.tsx';

const LINES_AROUND = 2;

/** A `file:line`, with the code there if the file is at hand. */
export function Source({
  location,
  title = 'Source',
}: {
  location: string | null;
  title?: string;
}): ReactElement | null {
  const source = useReply('sourceText', location ? { location } : null);
  if (!location) return null;
  const wanted = lineOf(location);
  const lines = (source?.lines ?? [])
    .map((text, index) => ({ text, number: source!.firstLine + index }))
    .filter(({ number }) => Math.abs(number - wanted) <= LINES_AROUND);
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)).filter((column) => column >= 0));
  return (
    <Section
      title={title}
      actions={
        <IconButton
          icon={Copy}
          label="Copy the location"
          onClick={() => copyText(location, 'the location')}
        />
      }
    >
      <p className="truncate" title={location}>
        <code>{shortLocation(location)}</code>
      </p>
      {lines.length > 0 && (
        <pre className="code source-lines">
          {lines.map(({ text, number }) => (
            <div key={number} className={number === wanted ? 'wanted' : undefined}>
              <span className="muted">{number}</span>
              {text.slice(indent)}
            </div>
          ))}
        </pre>
      )}
    </Section>
  );
}
