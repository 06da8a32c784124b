import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { bodyOf } from '../../platform/client';
import { folderRunName, folderRuns } from '../../platform/folder-runs';
import { plural } from '../../ui/format';
import { attempt, tell } from './actions';

type Runs = readonly FolderRunSummary[];

export function mentionRuns(runs: Runs): string {
  return runs.length === 1 ? `${runs[0].kind} ${folderRunName(runs[0].id)}` : plural(runs.length, 'folder run');
}

function send(action: 'delete' | 'restore' | 'purge', runs: Runs): Promise<unknown> {
  return bodyOf(folderRuns[action].$post({ json: { ids: runs.map(({ id }) => id) } }));
}

export function deleteRuns(runs: Runs): Promise<boolean> {
  return attempt('Nothing was deleted', async () => {
    await send('delete', runs);
    tell({ text: `Deleted ${mentionRuns(runs)}.`, offersUndo: true, undo: () => void restoreRuns(runs) });
  });
}

export function restoreRuns(runs: Runs): Promise<boolean> {
  return attempt('Nothing was restored', async () => {
    await send('restore', runs);
    tell({ text: `Restored ${mentionRuns(runs)}.` });
  });
}

export function purgeRuns(runs: Runs): Promise<boolean> {
  return attempt('Nothing was purged', async () => {
    await send('purge', runs);
    tell({ text: `Purged ${mentionRuns(runs)}.` });
  });
}
