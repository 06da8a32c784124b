import { useMutation, useQuery } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SessionSummary } from '../../main/history/session';
import { api, bodyOf, queryClient } from '../api/client';
import { sessionsQuery } from '../api/queries';
import { formatCount, formatDate, formatGrowth, trendOf } from '../shell/format';
import { IconButton } from '../shell/IconButton';
import { EmptyState, ErrorNotice } from '../shell/Notice';
import { sessionAddress } from '../shell/route';

const PAGE = 50;

export function RecentSessions(): ReactNode {
  const { data: sessions, error } = useQuery(sessionsQuery);
  const [limit, setLimit] = useState(PAGE);
  return (
    <section className="recent" aria-label="Recent sessions">
      <h2 className="section-title">Recent sessions</h2>
      <div className="card">
        {error && <ErrorNotice title="The history could not be read" message={error.message} />}
        {sessions?.length === 0 && <EmptyState>Each run is kept here, and reopens without its file.</EmptyState>}
        <ul>
          {sessions?.slice(0, limit).map((session) => (
            <SessionRow key={session.id} session={session} />
          ))}
        </ul>
        {sessions && sessions.length > limit && (
          <button type="button" className="button quiet" onClick={() => setLimit(limit + PAGE)}>
            Show older
          </button>
        )}
      </div>
    </section>
  );
}

function SessionRow({ session }: { session: SessionSummary }): ReactNode {
  const { id, fileName, filePath, flags, createdAt } = session;
  const [before, after] = [session.inputCounts.instructions, session.outputCounts.instructions];
  const [isConfirming, setConfirming] = useState(false);
  const removal = useMutation({
    mutationFn: () => bodyOf(api.sessions[':id'].$delete({ param: { id: String(id) } })),
    onSuccess: () => queryClient.invalidateQueries(sessionsQuery),
  });
  if (isConfirming) {
    return (
      <li className="row confirming">
        <span className="grow truncate">{removal.error?.message ?? `Delete this session of ${fileName}?`}</span>
        <button type="button" className="button danger" onClick={() => removal.mutate()}>
          Delete
        </button>
        <button type="button" className="button" autoFocus onClick={() => setConfirming(false)}>
          Keep
        </button>
      </li>
    );
  }
  return (
    <li className="row">
      <a className="grow" href={sessionAddress(id)} title={filePath}>
        <span className="row">
          <strong className="truncate">{fileName}</strong>
          <span className="muted grow truncate">{flags.join(' ')}</span>
          <span className="figure" data-trend={trendOf(after - before)}>
            {formatGrowth(before, after)}
          </span>
        </span>
        <span className="row">
          <span className="figure grow">
            #{id} · {formatDate(createdAt)}
          </span>
          <span className="figure">
            {formatCount(before)} → {formatCount(after)} instructions
          </span>
        </span>
      </a>
      <IconButton icon={Trash2} label={`Delete session ${id}`} onClick={() => setConfirming(true)} />
    </li>
  );
}
