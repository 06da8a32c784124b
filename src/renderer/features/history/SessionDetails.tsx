import { ChartLine, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../../main/store/history/session';
import { formatCount, formatDate, formatDuration, plural } from '../../ui/format';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { sessionAddress } from '../../platform/route';
import { exportSession } from './actions';
import { LabelFields } from './LabelFields';
import { useHistoryView } from './state';

const HASH_DIGITS = 8;

export function SessionDetails({ session }: { session: SessionSummary | undefined }): ReactNode {
  return (
    // The first row has the cursor by default, and a new name could put another session there.
    <section
      className="history-details"
      aria-label="Session"
      onFocus={() => useHistoryView.setState({ current: session?.id })}
    >
      {session ? <Details key={session.id} session={session} /> : <EmptyState>No session is chosen.</EmptyState>}
    </section>
  );
}

function Details({ session }: { session: SessionSummary }): ReactNode {
  const { id, shaderId, optimizer, parent, failure, importedAt, inputCounts, outputCounts } = session;
  const build = optimizer.hash && `, build ${optimizer.hash.slice(0, HASH_DIGITS)}`;
  const facts: Record<string, ReactNode> = {
    File: session.filePath ?? session.fileName,
    Optimizer: `${optimizer.name} ${optimizer.version}${build ?? ''}`,
    Flags: session.flags.length > 0 && session.flags.map((flag, index) => <code key={index}>{flag}</code>),
    Run: `${plural(session.passCount, 'pass', 'passes')} in ${formatDuration(session.milliseconds)}`,
    Size: `${formatCount(inputCounts.instructions)} → ${plural(outputCounts.instructions, 'instruction')}`,
    Recorded: formatDate(session.createdAt),
    Imported: importedAt && formatDate(importedAt),
    Branch: parent && (
      <a href={sessionAddress(parent.id, parent.pass)}>
        of session {parent.id}, after pass {parent.pass}
      </a>
    ),
  };
  const isGrouped = useHistoryView((view) => view.isGrouped);
  const showShader = (): void => useHistoryView.setState({ isGrouped: true, shader: shaderId, search: '' });
  return (
    <>
      <div className="row">
        <h2 className="grow">Session {id}</h2>
        <button type="button" className="button" onClick={() => void exportSession(session)}>
          <Download size={13} />
          Export…
        </button>
        <a className="button primary" href={sessionAddress(id)}>
          Open
        </a>
      </div>
      <LabelFields session={session} />
      {failure && <ErrorNotice title="The run failed" message={failure.message} />}
      <dl>
        {Object.entries(facts).map(
          ([term, value]) =>
            value && (
              <div key={term}>
                <dt>{term}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {!isGrouped && (
        <button type="button" className="button" onClick={showShader}>
          <ChartLine size={13} />
          This shader across versions
        </button>
      )}
    </>
  );
}
