import { ChartLine, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { DAYS_KEPT } from '../../../core/base/limits';
import type { SessionSummary } from '../../../main/store/history/session';
import { sessionAddress } from '../../platform/route';
import { shortHash } from '../../platform/runs/optimizers';
import { Button } from '../../ui/Button';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { formatDate, formatDuration, plural } from '../../ui/format';
import { LabelFields } from './LabelFields';
import { sizesText } from './Result';
import { exportSession } from './export';
import { useHistoryView } from './state';

export function SessionDetails({ session }: { session: SessionSummary | undefined }): ReactNode {
  return (
    // The first row has the cursor by default, and a new name could put another session there.
    <section
      className="history-details fill column"
      aria-label="Session"
      onFocus={() => useHistoryView.setState({ current: session?.id })}
    >
      {session ? <Details key={session.id} session={session} /> : <EmptyState>No session is chosen.</EmptyState>}
    </section>
  );
}

function Details({ session }: { session: SessionSummary }): ReactNode {
  const { id, shaderId, optimizer, parent, failure, importedAt, deletedAt } = session;
  const build = optimizer.hash && `, build ${shortHash(optimizer.hash)}`;
  const facts: Record<string, ReactNode> = {
    Name: deletedAt && session.name,
    Note: deletedAt && session.note,
    File: session.filePath ?? session.fileName,
    Optimizer: `${optimizer.name} ${optimizer.version}${build ?? ''}`,
    Flags: session.flags.length > 0 && session.flags.map((flag, index) => <code key={index}>{flag}</code>),
    Run: `${plural(session.passCount, 'pass', 'passes')} in ${formatDuration(session.milliseconds)}`,
    Size: sizesText(session),
    Recorded: formatDate(session.createdAt),
    Imported: importedAt && formatDate(importedAt),
    Deleted: deletedAt && `${formatDate(deletedAt)}, and kept for ${DAYS_KEPT} days from then`,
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
        {!deletedAt && (
          <>
            <Button icon={Download} text="Export…" onClick={() => void exportSession(session)} />
            <a className="button primary" href={sessionAddress(id)}>
              Open
            </a>
          </>
        )}
      </div>
      {!deletedAt && <LabelFields session={session} />}
      {failure && <ErrorNotice title="The run failed" message={failure.message} />}
      <dl>
        {Object.entries(facts).map(
          ([term, value]) =>
            value && (
              <div key={term}>
                <dt className="muted">{term}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {!isGrouped && !deletedAt && <Button icon={ChartLine} text="This shader across versions" onClick={showShader} />}
    </>
  );
}
