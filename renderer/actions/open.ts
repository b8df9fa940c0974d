import { create } from 'zustand';
import type { Replies } from '../../main/protocol/types.ts';
import { limits } from '../../trace/model/limits.ts';
import { request, useSession } from '../state/index.ts';
import { closeDialog, type OpenMode, showDialog, showTab } from './ui-state.ts';

const PIECE_BYTES = limits.messageBytes / 4;

export const AS_CURRENT: OpenMode = { follow: false, as: 'current' };
export const AS_BASELINE: OpenMode = { follow: false, as: 'baseline' };

export function hasNativeDialogs(): boolean {
  return useSession.getState().session?.host === 'desktop';
}

export async function openPaths(paths: string[], mode: OpenMode): Promise<void> {
  cancelUpload();
  await request('open', { paths, ...mode });
  closeDialog();
  if (mode.as === 'baseline') showTab('Compare');
}

export async function chooseAndOpen(mode: OpenMode): Promise<void> {
  if (!hasNativeDialogs()) return showDialog({ kind: 'open', mode });
  const paths = await request('chooseFiles', { purpose: 'log' });
  if (paths.length > 0) await openPaths(paths, mode);
}

interface Upload {
  name: string;
  fraction: number;
  controller: AbortController;
}

export const useUpload = create<Upload | null>(() => null);

/** Whatever is opened or run next calls this, or the upload's end would replace it. */
export function cancelUpload(): void {
  useUpload.getState()?.controller.abort();
}

/** Resolves to where the host put the file, or to null if the upload was cancelled. */
async function upload(file: File, controller: AbortController): Promise<string | null> {
  const { name, size } = file;
  let uploadId: number | null = null;
  for (let offset = 0; ; offset += PIECE_BYTES) {
    useUpload.setState({ name, fraction: offset / (size || 1), controller }, true);
    const bytes = new Uint8Array(await file.slice(offset, offset + PIECE_BYTES).arrayBuffer());
    const reply: Replies['upload'] = await request('upload', { uploadId, name, bytes });
    if (controller.signal.aborted) return null;
    if (offset + PIECE_BYTES >= size) return reply.path;
    uploadId = reply.uploadId;
  }
}

/** Several files are logs of one run, to be joined. */
export async function openFiles(files: File[], mode: OpenMode): Promise<void> {
  if (files.length === 0) return;
  cancelUpload();
  closeDialog();
  const controller = new AbortController();
  try {
    const paths: string[] = [];
    for (const file of files) {
      const path = await upload(file, controller);
      if (path === null) return;
      paths.push(path);
    }
    await openPaths(paths, { ...mode, follow: false });
  } finally {
    if (useUpload.getState()?.controller === controller) useUpload.setState(null, true);
  }
}
