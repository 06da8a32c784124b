import './survey.css';
import { useQuery } from '@tanstack/react-query';
import { useLayoutEffect, type ReactNode } from 'react';
import type { FolderRunProgress } from '../../../main/folders/runner';
import { api, bodyOf } from '../../platform/client';
import { resultsQuery, useShownRun } from '../../platform/folder-runs';
import { useWork } from '../../platform/work';
import { ErrorNotice } from '../../ui/Notice';
import { NamedTopBar } from '../../widgets/TopBar';
import { WorkBar } from '../../widgets/WorkBar';
import { RunBar } from '../../widgets/folder-runs/RunBar';
import { RunFrame } from '../../widgets/folder-runs/RunFrame';
import { Results } from './Results';
import { SurveyForm } from './SurveyForm';
import { showSurvey, useSurveyView } from './state';
import { work } from './work';

const INVITATION = 'Run two optimizers on every module below a folder, and see which modules one helps and hurts.';

export function SurveyScreen({ ids }: { ids: readonly number[] }): ReactNode {
  const id = ids.at(0);
  const shown = useShownRun(id);
  return (
    <>
      <NamedTopBar name="Survey" />
      <main className="survey fill column">
        <SurveyForm shown={shown} />
        <RunFrame kind="survey" id={id} shown={shown} invitation={INVITATION}>
          {(run) => <Survey key={run.id} run={run} />}
        </RunFrame>
      </main>
    </>
  );
}

function Survey({ run }: { run: FolderRunProgress }): ReactNode {
  useLayoutEffect(() => showSurvey(run.id), [run.id]);
  const metric = useSurveyView((view) => (view.surveyId === run.id ? view.metric : undefined));
  const recording = useWork(work);
  const isOfThis = useSurveyView((view) => view.isRecordingShown);
  const { data: report, error } = useQuery(
    resultsQuery(run, metric, (param) => bodyOf(api.surveys[':id'].$get({ param, query: { metric } }))),
  );
  return (
    <>
      {error && <ErrorNotice title="The results could not be read" message={error.message} />}
      {isOfThis && recording.error && (
        <ErrorNotice title="The module cannot be compared" message={recording.error.message} />
      )}
      {report?.rows.length ? <Results run={run} report={report} /> : <div className="fill" />}
      {recording.status === 'running' ? <WorkBar work={work} /> : <RunBar run={run} leftOut={report?.leftOut} />}
    </>
  );
}
