import { keepPreviousData, queryOptions, useQuery } from '@tanstack/react-query';
import { RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { api, bodyOf, queryClient } from '../../platform/client';
import { loadSession, sessionTitle } from '../../platform/queries';
import { compareAddress, navigate } from '../../platform/route';
import { openInput } from '../../platform/runs/rerun';
import { Combobox } from '../../ui/Combobox';
import { ErrorNotice } from '../../ui/Notice';
import { formatCount, formatDate } from '../../ui/format';
import { TopBar } from '../../widgets/TopBar';
import { runTitle, type Side } from './rows';

const MAX_LISTED = 50;

export function SideBadge({ side }: { side: Side }): ReactNode {
  return (
    <span className="side-badge" data-side={side}>
      {side.toUpperCase()}
    </span>
  );
}

/** Asks for session A, and with that for B. */
export function PickScreen({ first }: { first: number | undefined }): ReactNode {
  const { data: a, error } = useQuery({
    queryKey: ['picked-session', first],
    queryFn: () => loadSession(first!),
    enabled: first !== undefined,
    gcTime: 0,
  });
  return (
    <>
      <title>Compare sessions – SpirScope</title>
      <TopBar />
      <main className="pick-sessions column">
        <h1>Compare sessions</h1>
        <p className="muted">Find the first pass after which two runs differ, and see what it did.</p>
        {error && <ErrorNotice title="The session could not be opened" message={error.message} />}
        {first !== undefined && (
          <div className="card row picked">
            <SideBadge side="a" />
            {a ? <SessionLine session={a} /> : <span className="grow" />}
            <a className="button" href={compareAddress()}>
              Change
            </a>
          </div>
        )}
        {(first === undefined || a) && (
          <div className="card session-list column">
            <h2 className="row">
              <SideBadge side={a ? 'b' : 'a'} />
              {a ? 'Compare it with' : 'Choose the first session'}
            </h2>
            <SessionList beside={a} onChoose={(id) => navigate(a ? compareAddress(a.id, id) : compareAddress(id))} />
          </div>
        )}
        {a && (
          <button type="button" className="button quiet another-run" onClick={() => void openInput(a)}>
            <RotateCw size={13} />
            Run its input with another optimizer or pipeline…
          </button>
        )}
      </main>
    </>
  );
}

interface Candidates {
  readonly sessions: readonly SessionSummary[];
  readonly omitted: number;
}

/** The newest that match. Other runs of the same shader come first. */
async function findCandidates(search: string, beside: SessionSummary | undefined): Promise<Candidates> {
  const query = { search, limit: String(MAX_LISTED) };
  const [all, related] = await Promise.all([
    bodyOf(api.history.$get({ query })),
    beside && bodyOf(api.history.$get({ query: { ...query, shader: String(beside.shaderId) } })),
  ]);
  const byId = new Map([...(related?.rows ?? []), ...all.rows].map((session) => [session.id, session]));
  return { sessions: [...byId.values()].filter(({ id }) => id !== beside?.id), omitted: all.total - byId.size };
}

interface ListProps {
  /** The session on the other side. */
  readonly beside: SessionSummary | undefined;
  readonly onChoose: (id: number) => void;
}

export function SessionList({ beside, onChoose }: ListProps): ReactNode {
  const [text, setText] = useState('');
  const query = queryOptions({
    queryKey: ['compare-candidates', text, beside?.id],
    queryFn: () => findCandidates(text, beside),
    gcTime: 0,
  });
  const { data, error } = useQuery({ ...query, placeholderData: keepPreviousData });
  const choose = async (highlighted: SessionSummary | undefined): Promise<void> => {
    // Enter can come before the answer to what was typed last.
    const session = highlighted ?? (await queryClient.query(query)).sessions.at(0);
    if (session) onChoose(session.id);
  };
  const none = text.trim() ? 'No session matches.' : `The history holds no ${beside ? 'other ' : ''}session yet.`;
  return (
    <Combobox
      label="Find a session"
      listLabel="Sessions"
      placeholder="Find by file, name, optimizer, flag, tag:NAME or #id…"
      autoFocus
      value={text}
      onChange={setText}
      items={data?.sessions ?? []}
      keyOf={({ id }) => id}
      // The footer shows a failure.
      onChoose={(session) => void choose(session).catch(() => undefined)}
      footer={
        error?.message ??
        (data?.omitted
          ? `${formatCount(data.omitted)} more. Type to narrow the list.`
          : data?.sessions.length === 0 && none)
      }
    >
      {(session) => <SessionLine session={session} isSameInput={session.inputHash === beside?.inputHash} />}
    </Combobox>
  );
}

function SessionLine({ session, isSameInput }: { session: SessionSummary; isSameInput?: boolean }): ReactNode {
  const { id, createdAt, filePath, inputCounts, outputCounts, failure } = session;
  return (
    <span className="session-line grow">
      <span className="row">
        <strong className="truncate" title={filePath}>
          {sessionTitle(session)}
        </strong>
        {isSameInput && <span className="chip">same input</span>}
        {failure && (
          <span className="chip" data-change="removed">
            failed
          </span>
        )}
      </span>
      <span className="figure">
        #{id} · {formatDate(createdAt)}
      </span>
      <span className="muted truncate">{runTitle(session)}</span>
      <span className="figure">
        {formatCount(inputCounts.instructions)} →{' '}
        {failure ? 'no result' : `${formatCount(outputCounts.instructions)} instructions`}
      </span>
    </span>
  );
}
