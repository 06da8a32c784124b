// What the session of a small module keeps of its reduction.
import { useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { Check, Copy, Download, Shrink } from 'lucide-react';
import type { ReactNode } from 'react';
import type { KeptReduction } from '../../../main/features/reduce/runs';
import { api, bodyOf } from '../../platform/client';
import { sessionAddress } from '../../platform/route';
import { save } from '../../platform/save';
import { useSession } from '../../session/store';
import { Button } from '../../ui/Button';
import { useCommands } from '../../ui/commands';
import { asSentence, formatCount, plural } from '../../ui/format';
import { EmptyState, ErrorNotice, Note } from '../../ui/Notice';
import { NamedTopBar } from '../../widgets/TopBar';
import { SizePlot } from './SizePlot';

const NO_REPORT = 'There is no report, since the module still holds text of the original.';

function useKept(sessionId: number): UseQueryResult<KeptReduction | null> {
  return useQuery<KeptReduction | null>({
    queryKey: ['kept-reduction', sessionId],
    queryFn: () => bodyOf(api.reductions.sessions[':id'].$get({ param: { id: String(sessionId) } })),
  });
}

function summaryOf({ before, after }: KeptReduction): string {
  return `Shrunk from ${plural(before, 'instruction')} to ${formatCount(after)}`;
}

function CopyButton({ report }: { report: string }): ReactNode {
  const { mutate, isSuccess, error } = useMutation({ mutationFn: () => navigator.clipboard.writeText(report) });
  useCommands('Shrink', [{ title: 'Copy the bug report', run: () => mutate() }]);
  return (
    <>
      <span role="status">{isSuccess ? 'Copied.' : error && `It could not be copied: ${error.message}`}</span>
      <Button kind="primary" icon={isSuccess ? Check : Copy} text="Copy report" onClick={() => mutate()} />
    </>
  );
}

export function ShrunkNotice(): ReactNode {
  const id = useSession((state) => state.session.id);
  const { data: kept } = useKept(id);
  return (
    kept && (
      <section className="notice shrunk" aria-label="Shrunk">
        <Shrink size={14} />
        <div className="grow">
          <strong>{summaryOf(kept)}.</strong> {kept.notes.map(asSentence).join(' ')}{' '}
          {kept.report === undefined && NO_REPORT}
        </div>
        {kept.report !== undefined && <CopyButton report={kept.report} />}
        <a className="button" href={`#/report/${id}`}>
          {kept.report === undefined ? 'Show the plot' : 'Show the report'}
        </a>
      </section>
    )
  );
}

export function ReportScreen({ ids: [id] }: { ids: readonly number[] }): ReactNode {
  const { data: kept, error } = useKept(id);
  const report = kept?.report;
  return (
    <>
      <NamedTopBar name="Bug report" />
      <main className="shrink fill column">
        {error && <ErrorNotice title="The report could not be read" message={error.message} />}
        {kept === null && <EmptyState>This session is not the result of Shrink.</EmptyState>}
        {kept && (
          <>
            <div className="shrink-heading row">
              <h2 className="grow">{summaryOf(kept)}</h2>
              {report !== undefined && <CopyButton report={report} />}
              {report !== undefined && <Button icon={Download} text="Save" onClick={() => save(report, 'report.md')} />}
              <a className="button" href={sessionAddress(id)}>
                Show the session
              </a>
            </div>
            {kept.notes.map((note) => (
              <Note key={note}>{asSentence(note)}</Note>
            ))}
            <div className="shrink-result">
              <pre role="region" tabIndex={0} aria-label="The report">
                {report ?? NO_REPORT}
              </pre>
              <SizePlot points={kept.points} seconds={kept.points.at(-1)?.seconds ?? 0} />
            </div>
          </>
        )}
      </main>
    </>
  );
}
