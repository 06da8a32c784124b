import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderRunProgress } from '../../../main/folders/runner';
import type { LeftOut } from '../../../main/platform/left-out';
import { bodyOf } from '../../platform/client';
import { folderRunName, folderRuns, refreshFolderRuns } from '../../platform/folder-runs';
import { Button } from '../../ui/Button';
import { formatDate } from '../../ui/format';
import { LeftOutButton } from './LeftOutButton';
import { countModules, STATUSES } from './status';

/** The oldest step is the one that may hang. */
function activityOf({ steps }: FolderRunProgress): string | undefined {
  if (!steps) return 'Another SpirScope process is running it';
  const oldest = steps.at(0);
  return oldest && (oldest.seconds > 0 ? `${oldest.text} for ${oldest.seconds} s` : oldest.text);
}

/** It lies below the results, so that they do not move when the run ends. */
export function RunBar({ run, leftOut = [] }: { run: FolderRunProgress; leftOut?: readonly LeftOut[] }): ReactNode {
  const cancelling = useMutation({
    mutationFn: () => bodyOf(folderRuns[':id'].cancel.$post({ param: { id: String(run.id) } })),
    onSettled: refreshFolderRuns,
  });
  const { status, doneCount, moduleCount } = run;
  const isRunning = status === 'running';
  const facts = isRunning
    ? [moduleCount > 0 && countModules(run), activityOf(run)]
    : [
        STATUSES[status],
        ...(doneCount > 0 ? [countModules(run), folderRunName(run.id), formatDate(run.createdAt)] : []),
      ];
  return (
    <footer className="row work-bar">
      {isRunning && <progress aria-label="Progress" value={doneCount || undefined} max={moduleCount || undefined} />}
      <span className="muted grow truncate" role={isRunning ? undefined : 'status'}>
        {facts.filter(Boolean).join(' · ')}
      </span>
      {leftOut.length > 0 && <LeftOutButton groups={leftOut} />}
      {isRunning && run.steps && <Button icon={X} text="Cancel" onClick={() => cancelling.mutate()} />}
    </footer>
  );
}
