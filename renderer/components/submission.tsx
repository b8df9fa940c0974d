import { type ReactElement, type SyntheticEvent, useState } from 'react';
import { messageOf } from '../../trace/model/user-error.ts';

interface Submission {
  onSubmit: (event: SyntheticEvent) => void;
  isBusy: boolean;
  /** For the form to show beside what was typed, so that it can be mended. */
  error: string | null;
}

export function useSubmit(action: () => Promise<unknown>): Submission {
  const [state, setState] = useState<Omit<Submission, 'onSubmit'>>({ isBusy: false, error: null });
  const onSubmit = (event: SyntheticEvent): void => {
    event.preventDefault();
    setState({ isBusy: true, error: null });
    action().then(
      () => setState({ isBusy: false, error: null }),
      (error: unknown) => setState({ isBusy: false, error: messageOf(error) }),
    );
  };
  return { ...state, onSubmit };
}

export function FormError({ message }: { message: string | null }): ReactElement | null {
  return message === null ? null : (
    <p className="form-error" role="alert">
      {message}
    </p>
  );
}
