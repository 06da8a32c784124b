import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Progress } from '../../../main/toolchains/optimizer';
import { loadSession } from '../../platform/queries';
import { compareAddress, sessionAddress } from '../../platform/route';
import type { WorkState } from '../../platform/work';
import { useSession } from '../../session/store';
import { ErrorNotice, Note } from '../../ui/Notice';

/** What came of the latest run. */
export function Outcome({
  work: { status, result, error },
}: {
  work: WorkState<Progress, number | undefined>;
}): ReactNode {
  return (
    <div className="editor-outcome">
      {error && <ErrorNotice title="Nothing was recorded" message={error.message} />}
      {status === 'running' && <Note>Compiling and optimizing…</Note>}
      {result !== undefined && <Recorded id={result} />}
    </div>
  );
}

function Recorded({ id }: { id: number }): ReactNode {
  const earlier = useSession((state) => state.session);
  const { data } = useQuery({ queryKey: ['edited-session', id], queryFn: () => loadSession(id) });
  // The inputs differ on purpose, so it is the results that are of interest.
  const row = data?.passCount === earlier.passCount ? [data.passCount] : [];
  return (
    <div className="notice" role="status" aria-label="Recorded">
      <span className="grow">
        Recorded as session {id}.{data?.failure && ' The optimizer failed on it.'}
      </span>
      <a className="button" href={sessionAddress(id)}>
        Open
      </a>
      <a className="button primary" href={compareAddress(earlier.id, id, ...row)}>
        Compare
      </a>
    </div>
  );
}
