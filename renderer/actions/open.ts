import { create } from 'zustand';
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
  cancel: () => void;
}

export const useUpload = create<Upload | null>(() => null);

/** Resolves to where the host put the file, or to null if the user gave up. */
async function upload(file: File, controller: AbortController): Promise<string | null> {
  let uploadId: number | null = null;
  for (let offset = 0; !controller.signal.aborted; offset += PIECE_BYTES) {
    useUpload.setState(
      { name: file.name, fraction: offset / (file.size || 1), cancel: () => controller.abort() },
      true,
    );
    const bytes = new Uint8Array(await file.slice(offset, offset + PIECE_BYTES).arrayBuffer());
    const reply: { uploadId: number; path: string } = await request('upload', {
      uploadId,
      name: file.name,
      bytes,
    });
    uploadId = reply.uploadId;
    if (offset + PIECE_BYTES >= file.size && !controller.signal.aborted) return reply.path;
  }
  return null;
}

/** Several files are logs of one run, to be joined. */
export async function openFiles(files: File[], mode: OpenMode): Promise<void> {
  if (files.length === 0 || useUpload.getState() !== null) return;
  const controller = new AbortController();
  closeDialog();
  try {
    const paths: string[] = [];
    for (const file of files) {
      const path = await upload(file, controller);
      if (path === null) return;
      paths.push(path);
    }
    await openPaths(paths, { ...mode, follow: false });
  } finally {
    useUpload.setState(null, true);
  }
}
