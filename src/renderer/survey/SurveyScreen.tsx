import './survey.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { EmptyState, ErrorNotice } from '../shell/Notice';
import { TopBar } from '../shell/TopBar';
import { WorkBar } from '../shell/work';
import { Results } from './Results';
import { useSurveyView } from './state';
import { SurveyForm } from './SurveyForm';
import { work } from './work';

export function SurveyScreen(): ReactNode {
  const surveyId = useSurveyView((view) => view.surveyId);
  const metric = useSurveyView((view) => view.metric);
  const failure = work.use((state) => state.error);
  const { data, error, isFetching } = useQuery({
    queryKey: ['survey', surveyId, metric],
    queryFn: async () => ({
      id: surveyId!,
      report: await bodyOf(api.surveys[':id'].$get({ param: { id: surveyId! }, query: { metric } })),
    }),
    enabled: surveyId !== undefined,
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <title>Survey – SpirScope</title>
      <TopBar>
        <span className="crumb">/</span>
        <h1 className="session-name">Survey</h1>
      </TopBar>
      <main className="survey">
        <SurveyForm />
        {failure && <ErrorNotice {...failure} />}
        {error && <ErrorNotice title="The results could not be read" message={error.message} />}
        {data?.report ? (
          <Results surveyId={data.id} report={data.report} />
        ) : (
          <EmptyState>
            {!isFetching &&
              'Run two optimizers on every module below a folder, and see which modules one helps and hurts.'}
          </EmptyState>
        )}
      </main>
      <WorkBar work={work} />
    </>
  );
}
