import { type ReactElement, useEffect, useState } from 'react';
import { AS_CURRENT, openFiles } from '../actions/open.ts';
import { attempt } from '../components/toast.tsx';
import './files.css';

/** Opens files dropped anywhere in the window. */
export function DropZone(): ReactElement | null {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      const { dataTransfer, type } = event;
      if (!dataTransfer?.types.includes('Files')) return;
      // Otherwise the browser would navigate to the file, or the editor would insert it.
      event.preventDefault();
      event.stopPropagation();
      setOver(type === 'dragover' || (type === 'dragleave' && event.relatedTarget !== null));
      if (type === 'drop') attempt(() => openFiles([...dataTransfer.files], AS_CURRENT));
    };
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      window.addEventListener(type, onDrag, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);
  return isOver ? <div className="drop-zone">Drop to open</div> : null;
}
