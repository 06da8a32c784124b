import './labels.css';
import { useQuery } from '@tanstack/react-query';
import { Download, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { SESSION_FILE_EXTENSION } from '../../../core/base/session-file';
import type { UnsavedRun } from '../../../main/store/unsaved-runs';
import { api, blobOf, bodyOf, queryClient } from '../../platform/client';
import { sessionAddress } from '../../platform/route';
import { unsavedRunsQuery } from '../../platform/runs/launcher';
import { save } from '../../platform/save';
import { Button } from '../../ui/Button';
import { IconButton } from '../../ui/IconButton';
import { ErrorNotice } from '../../ui/Notice';
import { attempt } from './actions';
import { refreshHistory } from './queries';

/** The finished runs that wait for the history, on any screen. */
export function UnsavedRuns(): ReactNode {
  const { data: runs = [] } = useQuery(unsavedRunsQuery);
  const waiting = runs.filter(({ sessionId }) => sessionId === undefined).length;
  const saved = runs.length - waiting;
  useEffect(() => {
    if (saved > 0) void refreshHistory();
  }, [saved]);
  return (
    runs.length > 0 && (
      <aside className="popover unsaved-runs" aria-label="Unsaved runs">
        {runs.map((run) => (
          <Run key={run.key} run={run} />
        ))}
      </aside>
    )
  );
}

function Run({ run: { key, fileName, reason, file, sessionId } }: { run: UnsavedRun }): ReactNode {
  const query = { key: String(key) };
  const forget = (): void =>
    void attempt('The run is still listed', async () => {
      await bodyOf(api.unsaved.$delete({ query }));
      await queryClient.invalidateQueries(unsavedRunsQuery);
    });
  const exportRun = (): void =>
    void attempt('The run was not exported', async () =>
      save(await blobOf(api.unsaved.file.$get({ query })), `${fileName}.${SESSION_FILE_EXTENSION}`),
    );
  if (sessionId !== undefined) {
    return (
      <div className="row">
        <span className="grow" role="status">
          The run of {fileName} is now saved as session {sessionId}.
        </span>
        <a className="button primary" href={sessionAddress(sessionId)} onClick={forget}>
          Open
        </a>
        <IconButton icon={X} label="Dismiss" onClick={forget} />
      </div>
    );
  }
  return (
    <div>
      <ErrorNotice title={`The run of ${fileName} has finished, and waits to be saved`} message={reason} />
      <p className="muted">
        It is saved as soon as the history takes it.{' '}
        {file ? `Until then it is kept in ${file}.` : 'No folder had room for it, so export it before you quit.'}
      </p>
      <div className="row">
        <Button icon={Download} text="Export…" onClick={exportRun} />
        <Button kind="quiet" text={file ? 'Stop waiting' : 'Discard the run'} onClick={forget} />
      </div>
    </div>
  );
}
