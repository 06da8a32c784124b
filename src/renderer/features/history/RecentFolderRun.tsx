import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import { folderNameOf, folderRunAddress, folderRunName } from '../../platform/folder-runs';
import { IconButton } from '../../ui/IconButton';
import { formatDate } from '../../ui/format';
import { countModules, KINDS, PartialChip } from '../../widgets/folder-runs/status';
import { onFirstClick } from './actions';
import { deleteRuns, mentionRuns } from './folder-run-actions';

export function RecentFolderRun({ run }: { run: FolderRunSummary }): ReactNode {
  return (
    <li className="row">
      <a className="grow" href={folderRunAddress(run)} title={[run.folder, run.title].join('\n').trim()}>
        <span className="row">
          <strong className="truncate">
            {KINDS[run.kind].label} of {folderNameOf(run)}
          </strong>
          <PartialChip run={run} />
          <span className="muted grow truncate">{run.title}</span>
          <span className="figure">{countModules(run)}</span>
        </span>
        <span className="row">
          <span className="figure grow">
            {folderRunName(run.id)} · {formatDate(run.createdAt)}
          </span>
          <span className="figure truncate">{run.outcome}</span>
        </span>
      </a>
      <IconButton
        icon={Trash2}
        label={`Delete ${mentionRuns([run])}`}
        onClick={onFirstClick(() => deleteRuns([run]))}
      />
    </li>
  );
}
