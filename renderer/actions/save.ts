import type { RunState, SaveFormat } from '../../main/protocol/types.ts';
import { showConfirmation } from '../components/toast.tsx';
import { request } from '../state/index.ts';
import { closeDialog } from './ui-state.ts';

export const saveFormats: Record<SaveFormat, { label: string; description: string; ending: string }> = {
  qscope: { label: 'Recording', description: 'Everything, to reopen or compare', ending: '.qscope' },
  chrome: {
    label: 'Chrome trace',
    description: 'JSON for Perfetto, with flows and counters',
    ending: '.trace.json',
  },
  csv: { label: 'CSV', description: 'For a spreadsheet', ending: '.csv' },
  jsonl: { label: 'JSON lines', description: 'One command a line, with its dependencies', ending: '.jsonl' },
  cldnn: { label: 'clDNN log', description: 'The queue, as an engine log', ending: '.cldnn.log' },
};

export function suggestedName({ title }: RunState, format: SaveFormat): string {
  const words = title.replace(/(\.\w+)+$/, '').match(/[\p{L}\p{N}_]+/gu) ?? ['run'];
  return words.join('-').slice(0, 80) + saveFormats[format].ending;
}

/** Resolves to false if the file exists and may not be replaced. */
export async function saveTo(
  run: RunState,
  path: string,
  format: SaveFormat,
  overwrite: boolean,
): Promise<boolean> {
  const reply = await request('save', { runId: run.id, path, format, overwrite });
  if (reply.saved) {
    closeDialog();
    showConfirmation(`Saved ${reply.path}`);
  }
  return reply.saved;
}

export async function saveThroughNativeDialog(run: RunState, format: SaveFormat): Promise<void> {
  const path = await request('chooseSavePath', { suggestedName: suggestedName(run, format) });
  // The dialog has already asked about replacing.
  if (path !== null) await saveTo(run, path, format, true);
}
