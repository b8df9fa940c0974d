import type { ReactElement } from 'react';
import { shortName } from '../../trace/format/short-name.ts';
import { kernelColour } from '../theme/palette.ts';
import { LongText } from './long-text.tsx';

export function Swatch({ colour }: { colour: string }): ReactElement {
  return <span className="swatch" style={{ background: colour }} />;
}

/** A shortened name after its colour, with the whole name on hover. */
export function KernelName({ name, colour }: { name: string; colour?: string }): ReactElement {
  return (
    <span className="named" title={name}>
      <Swatch colour={colour ?? kernelColour(name)} />
      <LongText text={shortName(name)} />
    </span>
  );
}
