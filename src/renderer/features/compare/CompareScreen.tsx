import './compare.css';
import { useEffect, useState, type ReactNode } from 'react';
import { compareAddress, useRoute } from '../../platform/route';
import { useWork } from '../../platform/work';
import { SessionContext } from '../../session/store';
import { ErrorNotice } from '../../ui/Notice';
import { TopBar } from '../../widgets/TopBar';
import { CompareWorkspace, showView } from './CompareWorkspace';
import { PickScreen } from './SessionPicker';
import { comparing } from './store';

export function CompareScreen({ ids }: { ids: readonly number[] }): ReactNode {
  const key = useRoute((route) => route.visit);
  return ids.length < 2 ? <PickScreen key={key} first={ids.at(0)} /> : <Compared key={key} ids={ids} />;
}

function Compared({ ids }: { ids: readonly number[] }): ReactNode {
  const [a, b] = ids;
  const [job] = useState(() => comparing(a, b, ids.at(2), ids.at(3)));
  const view = useRoute((route) => route.options.get('view'));
  useEffect(() => {
    if (view) showView(view);
  }, [view]);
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
