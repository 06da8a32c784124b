import type { RowEvent, SurveyEvent } from '../../../main/features/survey/surveys';
import { api } from '../../platform/client';
import { compareAddress, navigate, SURVEY_ADDRESS } from '../../platform/route';
import { follow, Work } from '../../platform/work';
import { countingModules, type BarProgress } from '../../widgets/WorkBar';
import { useSurveyView, type SurveyForm } from './state';

/** A survey, or the recording of a row. */
export const work = new Work<BarProgress>();

export async function startSurvey(form: SurveyForm): Promise<void> {
  const { folder, optimizer, flags, against, againstFlags, timeLimit } = form;
  const sides = { optimizer: { id: optimizer, flags }, against: { id: against, flags: againstFlags.trim() || flags } };
  await work.start(async (task) => {
    useSurveyView.setState({ failureTitle: 'The survey failed' });
    const request = api.surveys.$post({ json: { folder, timeLimit, ...sides } });
    const { surveyId } = await follow<SurveyEvent>(request, countingModules(task));
    useSurveyView.setState({ surveyId, outcome: undefined, search: '', current: undefined });
  });
}

/** Records the row's two sessions, and shows them side by side with the baseline first. */
export async function openRow(surveyId: string, file: string): Promise<void> {
  await work.start(async ({ signal, report }) => {
    useSurveyView.setState({ failureTitle: 'The module cannot be compared' });
    report({ text: `Recording ${file}` });
    const request = api.surveys[':id'].sessions.$post({ param: { id: surveyId }, query: { file } });
    const { sessions } = await follow<RowEvent>(request, {
      signal,
      report({ side, pass, passCount, name }) {
        const [title, before] = side === 'against' ? ['baseline', 0] : ['optimizer', 1];
        report({ text: `Recording ${file} with the ${title}: ${name}`, done: before + pass / passCount, total: 2 });
      },
    });
    if (location.hash === SURVEY_ADDRESS) navigate(compareAddress(sessions.against, sessions.optimizer));
  });
}
