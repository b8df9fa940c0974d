import { attempt, showConfirmation } from './toast.tsx';

/** `what` completes "Copied …". */
export function copyText(text: string, what: string): void {
  attempt(async () => {
    await navigator.clipboard.writeText(text);
    showConfirmation(`Copied ${what}`);
  });
}
