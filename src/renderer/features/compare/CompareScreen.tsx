import './compare.css';
import { useState, type ReactNode } from 'react';
import { compareAddress } from '../../platform/route';
import { useWork } from '../../platform/work';
import { SessionContext } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { TopBar } from '../../widgets/TopBar';
import { CompareWorkspace } from './CompareWorkspace';
import { PickScreen } from './SessionPicker';
import { comparing } from './store';

export function CompareScreen({ ids }: { ids: readonly number[] }): ReactNode {
  const key = ids.slice(0, 2).join();
  return ids.length < 2 ? (
    <PickScreen key={key} first={ids.at(0)} />
  ) : (
    <Compared key={key} a={ids[0]} b={ids[1]} row={ids.at(2)} />
  );
}

function Compared({ a, b, row }: { a: number; b: number; row: number | undefined }): ReactNode {
  // The address follows the pass that is shown, and only the first one counts.
  const [job] = useState(() => comparing(a, b, row));
  const { result: data, progress, error } = useWork(job);
  if (data) {
    return (
      <SessionContext value={data.store}>
        <CompareWorkspace comparison={data.comparison} rows={data.rows} />
      </SessionContext>
    );
  }
  return (
    <>
      <TopBar />
      {error && <ErrorNotice title="The sessions could not be compared" message={error.message} />}
      <main className="comparing">
        <h1 className={error ? 'visually-hidden' : undefined}>
          Comparing sessions {a} and {b}
        </h1>
        {!error && <progress aria-label="Passes compared" value={progress?.done} max={progress?.total} />}
        <a className="button" href={compareAddress()}>
          {error ? 'Choose other sessions' : 'Cancel'}
        </a>
      </main>
    </>
  );
}
