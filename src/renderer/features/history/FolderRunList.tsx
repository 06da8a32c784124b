import { useQuery } from '@tanstack/react-query';
import { Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { folderRunsQuery } from '../../platform/folder-runs';
import { Button } from '../../ui/Button';
import type { Column } from '../../ui/DataTable';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { FolderRunTable } from '../../widgets/folder-runs/FolderRunTable';
import { PurgeDialog } from './PurgeDialog';
import { onFirstClick } from './actions';
import { deleteRuns, mentionRuns, purgeRuns, restoreRuns } from './folder-run-actions';
import { useHistoryView } from './state';

const TITLE = 'Surveys and folder analyses';

/** Below the sessions, under the same search. It takes no room while there are none. */
export function FolderRunList(): ReactNode {
  const { search, showsDeleted } = useHistoryView();
  const { data, error } = useQuery(folderRunsQuery(search, showsDeleted));
  const [purged, setPurged] = useState<readonly FolderRunSummary[]>();
  // The other list stands in while this one loads.
  const runs = data?.filter(({ deletedAt }) => Boolean(deletedAt) === showsDeleted) ?? [];
  if (error) return <ErrorNotice title="The surveys and analyses could not be read" message={error.message} />;
  if (runs.length === 0) return undefined;

  const removal = showsDeleted ? 'Purge' : 'Delete';
  const remove = (run: FolderRunSummary): unknown => (showsDeleted ? setPurged([run]) : deleteRuns([run]));
  const actions: Column<FolderRunSummary> = {
    id: 'actions',
    title: showsDeleted ? 'Restore' : 'Delete',
    width: showsDeleted ? '76px' : '56px',
    cell: (run) => (
      <span className="row">
        {showsDeleted && (
          <IconButton
            icon={Undo2}
            label={`Restore ${mentionRuns([run])}`}
            onClick={onFirstClick(() => restoreRuns([run]))}
          />
        )}
        <IconButton
          icon={Trash2}
          label={`${removal} ${mentionRuns([run])}`}
          onClick={onFirstClick(() => remove(run))}
        />
      </span>
    ),
  };
  return (
    <section className="history-folders column" style={{ '--rows': runs.length } as object} aria-label={TITLE}>
      <div className="row">
        <h2 className="section-title grow">{TITLE}</h2>
        {showsDeleted && <Button kind="quiet" text="Purge these" onClick={() => setPurged(runs)} />}
      </div>
      <FolderRunTable
        label="Folders"
        runs={runs}
        actions={actions}
        commandsFor={(run) => [
          { title: removal, keys: ['Delete', 'Mod+Backspace'], isDisabled: !run, run: () => void remove(run!) },
          ...(showsDeleted
            ? [{ title: 'Restore', keys: ['R'], isDisabled: !run, run: () => void restoreRuns([run!]) }]
            : []),
        ]}
      />
      {purged && (
        <PurgeDialog
          subject={mentionRuns(purged)}
          onPurge={() => void purgeRuns(purged)}
          onClose={() => setPurged(undefined)}
        />
      )}
    </section>
  );
}
