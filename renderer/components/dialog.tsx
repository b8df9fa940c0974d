import { X } from 'lucide-react';
import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from 'react';
import { IconButton } from './icon-button.tsx';
import './dialog.css';

interface Props {
  title: string;
  onClose: () => void;
  widthPx?: number;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is mounted. It starts on its first field, if it has one. */
export function Dialog({ title, onClose, widthPx = 560, children }: Props): ReactElement {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input:not([type=radio]), input:checked')?.focus();
    // Closing before removal gives the focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog className="dialog" aria-label={title} style={{ width: widthPx }} ref={ref} onCancel={onClose}>
      <header>
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}
