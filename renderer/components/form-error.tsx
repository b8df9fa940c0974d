import type { ReactElement } from 'react';

export function FormError({ message }: { message: string | null }): ReactElement | null {
  return message === null ? null : (
    <p className="form-error" role="alert">
      {message}
    </p>
  );
}
