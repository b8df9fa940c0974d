import { Copy } from 'lucide-react';
import { memo, type ReactElement, type ReactNode } from 'react';
import { copyText } from '../components/copy.ts';
import { IconButton } from '../components/icon-button.tsx';
import { Section } from './parts.tsx';

/** Generated shaders can be huge, and each token is an element. The rest is shown plain. */
const HIGHLIGHTED_CHARACTERS = 12_000;

const tokens = new RegExp(
  Object.entries({
    comment: /\/\/.*|\/\*[^]*?\*\//,
    literal: /@\w+|\b(?:true|false|\d[\w.]*)/,
    keyword:
      /\b(?:alias|break|case|const|const_assert|continue|continuing|default|diagnostic|discard|else|enable|fn|for|if|let|loop|override|requires|return|struct|switch|var|while)\b/,
    type: /\b(?:[fiu]32|f16|bool|array|atomic|ptr|vec[234][fhiu]?|mat[234]x[234][fh]?|sampler\w*|texture_\w+|storage|uniform|workgroup|read|read_write)\b/,
  })
    .map(([name, { source }]) => `(?<${name}>${source})`)
    .join('|'),
  'g',
);

function highlighted(code: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { 0: text, index, groups } of code.slice(0, HIGHLIGHTED_CHARACTERS).matchAll(tokens)) {
    const kind = Object.keys(groups!).find((name) => groups![name]);
    parts.push(
      code.slice(end, index),
      <span key={index} className={kind}>
        {text}
      </span>,
    );
    end = index + text.length;
  }
  return [...parts, code.slice(end)];
}

export const Wgsl = memo(function Wgsl({ code }: { code: string }): ReactElement | null {
  if (code === '') return null;
  return (
    <Section
      title="WGSL"
      actions={<IconButton icon={Copy} label="Copy the WGSL" onClick={() => copyText(code, 'the WGSL')} />}
    >
      <pre className="code" tabIndex={0}>
        {highlighted(code.replace(/^\s*\n/, '').trimEnd())}
      </pre>
    </Section>
  );
});
