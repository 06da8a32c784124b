import './folder-runs.css';
import { ChartScatter, FolderSearch, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderRunKind, FolderRunStatus, FolderRunSummary } from '../../../main/store/history/folder-run';
import { formatCount, plural } from '../../ui/format';

export const KINDS: Readonly<Record<FolderRunKind, { readonly label: string; readonly icon: LucideIcon }>> = {
  survey: { label: 'Survey', icon: ChartScatter },
  analysis: { label: 'Analysis', icon: FolderSearch },
};

export const STATUSES: Readonly<Record<FolderRunStatus, string>> = {
  running: 'Running',
  done: 'Done',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
  failed: 'Failed',
};

export function countModules({ status, doneCount, moduleCount }: FolderRunSummary): string {
  return (status === 'done' ? '' : `${formatCount(doneCount)} of `) + plural(moduleCount, 'module');
}

/** Nothing for a run that has every module. */
export function PartialChip({ run: { status } }: { run: FolderRunSummary }): ReactNode {
  return (
    status !== 'done' && (
      <span className="chip partial-chip" title={STATUSES[status]}>
        {status === 'running' ? 'running' : 'partial'}
      </span>
    )
  );
}
