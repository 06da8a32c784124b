import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { FolderRunProgress } from '../../../main/folders/runner';
import type { FolderRunKind } from '../../../main/store/history/folder-run';
import { folderRunsQuery, type ShownRun } from '../../platform/folder-runs';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { FolderRunTable } from './FolderRunTable';
import { countModules, STATUSES } from './status';

interface Props {
  readonly kind: FolderRunKind;
  /** From the address. Without one, the earlier runs of this kind are listed. */
  readonly id: number | undefined;
  readonly shown: ShownRun;
  /** What the screen is for. */
  readonly invitation: string;
  readonly children: (run: FolderRunProgress) => ReactNode;
}

/** All below a folder screen's form: what is amiss with the run, and then its results. */
export function RunFrame({ kind, id, shown: { run, readError, startError }, invitation, children }: Props): ReactNode {
  return (
    <>
      {startError && <ErrorNotice title={`The ${kind} could not start`} message={startError.message} />}
      {readError && <ErrorNotice title={`The ${kind} cannot be read`} message={readError.message} />}
      {run?.failure !== undefined && <ErrorNotice title={`The ${kind} failed`} message={run.failure} />}
      {run?.unsaved !== undefined && (
        <ErrorNotice title="It is not all in the history yet. SpirScope keeps trying" message={run.unsaved} />
      )}
      {run && run.status !== 'running' && run.status !== 'done' && run.doneCount > 0 && (
        <Note>
          <strong>Partial results.</strong> {STATUSES[run.status]} after {countModules(run)}. The largest go first, so
          these are no fair sample.
        </Note>
      )}
      {run && children(run)}
      {id === undefined && <EarlierRuns kind={kind} invitation={invitation} />}
    </>
  );
}

function EarlierRuns({ kind, invitation }: Pick<Props, 'kind' | 'invitation'>): ReactNode {
  const runs = useQuery(folderRunsQuery()).data?.filter((run) => run.kind === kind);
  if (!runs) return undefined;
  return runs.length > 0 ? <FolderRunTable label="Earlier runs" runs={runs} /> : <EmptyState>{invitation}</EmptyState>;
}
