import type { ReactElement } from 'react';

const meanings = {
  measured: 'Timed or counted while the program ran.',
  modelled: 'Worked out by a model from what was recorded, not observed.',
  estimate: 'Modelled, and the model does not reproduce everything in the log.',
  unknown: 'The source does not record this.',
};

export type Basis = keyof typeof meanings;

/** Says how a figure was come by. */
export function BasisLabel({ basis }: { basis: Basis }): ReactElement {
  return (
    <span className={`basis ${basis}`} title={meanings[basis]}>
      {basis}
    </span>
  );
}
