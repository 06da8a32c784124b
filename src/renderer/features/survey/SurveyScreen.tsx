import './survey.css';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, bodyOf } from '../../platform/client';
import { useWork } from '../../platform/work';
import { EmptyState, ErrorNotice } from '../../ui/Notice';
import { NamedTopBar } from '../../widgets/TopBar';
import { WorkBar } from '../../widgets/WorkBar';
import { Results } from './Results';
import { SurveyForm } from './SurveyForm';
import { useSurveyView } from './state';
import { work } from './work';

export function SurveyScreen(): ReactNode {
  const { surveyId, metric, failureTitle = '' } = useSurveyView();
  const failure = useWork(work).error;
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
      <NamedTopBar name="Survey" />
      <main className="survey fill column">
        <SurveyForm />
        {failure && <ErrorNotice title={failureTitle} message={failure.message} />}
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
