import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../trace/model/user-error.ts';
import { IconButton } from './icon-button.tsx';
import './toast.css';

const CONFIRMATION_MS = 4000;

const useToast = create<{ text: string; isError: boolean } | null>(() => null);
let timer: number | undefined;

function dismiss(): void {
  useToast.setState(null, true);
}

export function showConfirmation(text: string): void {
  clearTimeout(timer);
  useToast.setState({ text, isError: false }, true);
  timer = setTimeout(dismiss, CONFIRMATION_MS);
}

/** An error stays until it is dismissed or replaced. */
export function showError(error: unknown): void {
  clearTimeout(timer);
  useToast.setState({ text: messageOf(error), isError: true }, true);
}

/** Starts something that the user asked for, and tells them if it fails. */
export function attempt(action: () => Promise<unknown> | void): void {
  dismiss();
  (async () => action())().catch(showError);
}

export function Toast(): ReactElement {
  const toast = useToast();
  return (
    <div className="toast-area" role="status">
      {toast && (
        <div className={toast.isError ? 'toast error' : 'toast'} role={toast.isError ? 'alert' : undefined}>
          <span>{toast.text}</span>
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
