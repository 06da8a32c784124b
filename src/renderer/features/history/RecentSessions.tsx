import { useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FolderRunSummary } from '../../../main/store/history/folder-run';
import type { SessionSummary } from '../../../main/store/history/session';
import { folderRunsQuery } from '../../platform/folder-runs';
import { sessionsQuery, sessionTitle } from '../../platform/queries';
import { HISTORY_ADDRESS, sessionAddress } from '../../platform/route';
import { IconButton } from '../../ui/IconButton';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { formatDate } from '../../ui/format';
import { RecentFolderRun } from './RecentFolderRun';
import { Growth, sizesText } from './Result';
import { Tags } from './Tags';
import { deleteSessions, onFirstClick } from './actions';

const SHOWN = 30;

export function RecentSessions(): ReactNode {
  const { data: sessions, error } = useQuery(sessionsQuery);
  const { data: runs = [] } = useQuery(folderRunsQuery());
  const recent = sessions && interleaved(sessions.slice(0, SHOWN), runs.slice(0, SHOWN));
  return (
    <section className="recent" aria-label="Recent sessions">
      <div className="row">
        <h2 className="section-title grow">Recent sessions</h2>
        <a className="whole-history" href={HISTORY_ADDRESS}>
          The whole history
        </a>
      </div>
      <div className="card">
        {error && <ErrorNotice title="The history could not be read" message={error.message} />}
        {recent?.length === 0 && <EmptyState>Each run is kept here, and reopens without its file.</EmptyState>}
        <ul>
          {recent
            ?.slice(0, SHOWN)
            .map((item) =>
              'kind' in item ? (
                <RecentFolderRun key={`f${item.id}`} run={item} />
              ) : (
                <SessionRow key={item.id} session={item} />
              ),
            )}
        </ul>
      </div>
    </section>
  );
}

/** Newest first. An imported session is as new as its arrival. */
function interleaved(
  sessions: readonly SessionSummary[],
  runs: readonly FolderRunSummary[],
): (SessionSummary | FolderRunSummary)[] {
  const dated = [
    ...sessions.map((item) => ({ item, date: item.importedAt ?? item.createdAt })),
    ...runs.map((item) => ({ item, date: item.createdAt })),
  ];
  return dated.sort((a, b) => b.date.localeCompare(a.date)).map(({ item }) => item);
}

function SessionRow({ session }: { session: SessionSummary }): ReactNode {
  const { id, fileName, filePath, flags, tags, createdAt } = session;
  return (
    <li className="row">
      <a className="grow" href={sessionAddress(id)} title={filePath ?? fileName}>
        <span className="row">
          <strong className="truncate">{sessionTitle(session)}</strong>
          <Tags tags={tags} />
          <span className="muted grow truncate">{flags.join(' ')}</span>
          <span className="figure">
            <Growth session={session} />
          </span>
        </span>
        <span className="row">
          <span className="figure grow">
            #{id} · {formatDate(createdAt)}
          </span>
          <span className="figure">{sizesText(session)}</span>
        </span>
      </a>
      <IconButton icon={Trash2} label={`Delete session ${id}`} onClick={onFirstClick(() => deleteSessions([id]))} />
    </li>
  );
}
